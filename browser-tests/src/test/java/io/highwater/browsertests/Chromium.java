package io.highwater.browsertests;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Playwright;
import java.io.File;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** The machine's own Chromium, without a window. No browser is ever downloaded. */
final class Chromium implements AutoCloseable {
    private static final String SETTING = "HIGHWATER_CHROMIUM";

    private final Playwright playwright;
    private final Browser browser;

    Chromium() {
        Path program = find();
        playwright = Playwright.create(
                new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
        browser = playwright.chromium().launch(new BrowserType.LaunchOptions().setExecutablePath(program));
    }

    /** A user with an empty cache, who shares nothing with others. */
    BrowserContext newUser(URI root) {
        return browser.newContext(
                new Browser.NewContextOptions().setBaseURL(root.toString()).setViewportSize(1280, 800));
    }

    @Override
    public void close() {
        playwright.close();
    }

    private static Path find() {
        String chosen = System.getenv(SETTING);
        if (chosen != null) {
            return Path.of(chosen);
        }
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .flatMap(directory -> Stream.of("chromium", "chromium-browser").map(name -> Path.of(directory, name)))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(
                        "There is no chromium on the PATH. Install it, or set " + SETTING + " to its program."));
    }
}
