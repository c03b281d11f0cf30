package io.highwater.browsertests;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import io.highwater.systemtests.support.Eventually;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.Assertions;

/** One tab, in which things are found as a user finds them: by role and name. It notes what no page may ever do. */
final class Tab implements AutoCloseable {
    private final BrowserContext user;
    private final Page page;
    private final List<String> faults = new ArrayList<>();
    private boolean requestsMayFail;
    private int loads;

    Tab(Chromium chromium, URI root) {
        user = chromium.newUser(root);
        user.setDefaultTimeout(Eventually.LIMIT.toMillis());
        page = user.newPage();
        page.onLoad(loaded -> loads++);
        page.onPageError(error -> faults.add("Uncaught: " + error));
        page.onDialog(dialog -> {
            faults.add("A script opened a dialog: " + dialog.message());
            dialog.dismiss();
        });
        page.onConsoleMessage(message -> {
            boolean excused = requestsMayFail && message.text().startsWith("Failed to load resource");
            if (message.type().equals("error") && !excused) {
                faults.add("Logged: " + message.text() + " at " + message.location());
            }
        });
        page.onRequest(request -> {
            if (!request.url().startsWith(root + "/") && !request.url().startsWith("data:")) {
                faults.add("A request left the origin: " + request.url());
            }
        });
    }

    Page page() {
        return page;
    }

    /** Opens a page of the console, such as {@code /topics}, and waits for its data. */
    void open(String path) {
        page.navigate("/#" + path);
        page.evaluate("() => new Promise(requestAnimationFrame)");
        awaitData();
    }

    void awaitData() {
        assertThat(main()).hasAttribute("aria-busy", "false");
    }

    /** The browser logs every answer of 400 and above as an error. */
    void expectFailedRequests() {
        requestsMayFail = true;
    }

    int loads() {
        return loads;
    }

    Locator main() {
        return page.getByRole(AriaRole.MAIN);
    }

    Locator title() {
        return page.locator("h1");
    }

    Locator dialog() {
        return page.getByRole(AriaRole.DIALOG);
    }

    Locator alert() {
        return page.getByRole(AriaRole.ALERT);
    }

    Locator warnings() {
        return page.locator(".warnings");
    }

    Locator button(String name) {
        return named(AriaRole.BUTTON, name);
    }

    Locator link(String name) {
        return named(AriaRole.LINK, name);
    }

    Locator section(String name) {
        return named(AriaRole.REGION, name);
    }

    Locator named(AriaRole role, String name) {
        return page.getByRole(role, new Page.GetByRoleOptions().setName(name).setExact(true));
    }

    Locator field(String label) {
        return page.getByLabel(label, new Page.GetByLabelOptions().setExact(true))
                .and(page.locator("input, textarea"));
    }

    Locator rows(String table) {
        return named(AriaRole.TABLE, table).locator("tbody tr");
    }

    Locator row(String table, String text) {
        return rows(table).filter(new Locator.FilterOptions().setHasText(text));
    }

    void press(String key) {
        page.keyboard().press(key);
    }

    void type(String text) {
        page.keyboard().type(text);
    }

    /** Presses Tab until the element has the focus. */
    void tabTo(Locator element) {
        for (int presses = 0; presses < 40 && !hasFocus(element); presses++) {
            press("Tab");
        }
        assertThat(element).isFocused();
    }

    void screenshot(String name) {
        page.screenshot(new Page.ScreenshotOptions().setPath(Path.of("target", "screenshots", name + ".png")));
    }

    @Override
    public void close() {
        user.close();
        Assertions.assertThat(faults).as("what the page did").isEmpty();
    }

    private static boolean hasFocus(Locator element) {
        return (Boolean) element.evaluate("element => element === document.activeElement");
    }
}
