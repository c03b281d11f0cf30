package io.highwater.browsertests;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.ColorScheme;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class NavigationIT extends InBrowser {
    @Test
    void aTopicIsCreatedWrittenAndFoundByKeyboardAlone() {
        String name = newName("typed");
        tab.open("/topics");

        tab.tabTo(tab.button("Skip to content"));
        tab.press("Enter");
        tab.press("Tab");
        tab.press("Enter");
        assertThat(tab.field("Name")).isFocused();
        tab.press("Escape");
        assertThat(tab.button("Create topic…")).isFocused();
        tab.press("Enter");
        tab.type(name + "\n");
        assertThat(tab.title()).hasText(name);
        assertThat(tab.title()).isFocused();

        tab.tabTo(tab.link("Records"));
        tab.press("Enter");
        tab.tabTo(tab.field("Value"));
        tab.type("a/b");
        tab.press("Control+Enter");
        assertThat(tab.rows("Records")).containsText("a/b");

        tab.open("/topics");
        tab.press("/");
        tab.type(name);
        assertThat(tab.rows("Topics")).hasCount(1);
        assertThat(tab.field("Filter by name")).isFocused();
        tab.tabTo(tab.link(name));
    }

    @Test
    void aLinkCarriesItsFilterAndPageAndOnlyThatPageIsFetched() {
        String topic = newName("wide");
        rest.post("/api/v1/topics", "{\"name\":\"%s\",\"partitions\":50,\"replicationFactor\":1}".formatted(topic))
                .expect(201);
        List<String> requests = new ArrayList<>();
        tab.page().onRequest(request -> requests.add(request.url()));

        tab.open("/topics");
        tab.field("Filter by name").fill(topic.toUpperCase());
        try (Tab colleague = shared()) {
            assertThat(colleague.field("Filter by name")).hasValue(topic.toUpperCase());
            assertThat(colleague.rows("Topics")).hasCount(1);
        }
        tab.link(topic).click();
        tab.link("Next").click();
        assertThat(firstPartition(tab)).hasText(topic + "/24");
        tab.link("Next").click();
        assertThat(firstPartition(tab)).hasText(topic + "/48");
        assertThat(tab.link("Next")).isDisabled();
        try (Tab colleague = shared()) {
            assertThat(firstPartition(colleague)).hasText(topic + "/48");
        }
        tab.link("Previous").click();
        assertThat(firstPartition(tab)).hasText(topic + "/24");
        tab.link("Offline").click();
        assertThat(tab.main()).containsText("None fits this filter");

        assertThat(requests)
                .filteredOn(url -> url.contains("/api/v1/topics"))
                .isNotEmpty()
                .allMatch(url -> url.contains("partitions=false"));
        rest.delete("/api/v1/topics/" + topic);
    }

    @Test
    void aBadLinkSaysWhatIsWrongWithIt() {
        tab.expectFailedRequests();

        tab.open("/topics/%E0%A4%A");
        assertThat(tab.title()).hasText("No such page");
        tab.open("/brokers/<img src=x onerror=alert(1)>");
        assertThat(tab.alert()).containsText("must be a whole number");
        assertThat(tab.main().locator("img")).hasCount(0);
        tab.open("/partitions?health=splendid");
        assertThat(tab.alert()).containsText("splendid");
    }

    @Test
    void aPausedPageStandsStillUntilItIsResumed() {
        String topic = rest.createTopic("paused", 1);
        tab.open("/topics/" + topic);

        tab.button("Pause").click();
        assertThat(tab.warnings()).containsText("Paused.");
        // A tab that is not paused serves as the clock: it is two updates on before this one is looked at.
        try (Tab colleague = shared()) {
            for (int written = 1; written <= 2; written++) {
                write(topic, "a");
                assertThat(colleague.main()).containsText("HW " + written);
            }
        }
        assertThat(tab.main()).containsText("HW 0");
        tab.button("Resume").click();
        assertThat(tab.main()).containsText("HW 2");
    }

    @Test
    void everyPageFitsANarrowWindowInTheDark() {
        String topic = rest.createTopic("long".repeat(55), 2);
        write(topic, "w".repeat(500));
        tab.page().setViewportSize(360, 740);
        tab.page().emulateMedia(new Page.EmulateMediaOptions().setColorScheme(ColorScheme.DARK));
        List<String> pages = new ArrayList<>(PageTimes.pages(rest));
        pages.addAll(
                List.of("/topics/" + topic, "/topics/" + topic + "/records", "/topics/" + topic + "/partitions/0"));

        for (String path : pages) {
            tab.open(path);
            assertThat(tab.page().evaluate("document.documentElement.scrollWidth"))
                    .as("the width of %s", path)
                    .isEqualTo(360);
        }
        assertThat(tab.page().locator("body")).hasCSS("background-color", "rgb(14, 19, 26)");
        // A page of the topic would go on asking for it.
        tab.open("/brokers");
        rest.delete("/api/v1/topics/" + topic);
    }

    private Tab shared() {
        Tab colleague = new Tab(chromium, cluster.adminUri());
        colleague.page().navigate((String) tab.page().evaluate("location.href"));
        colleague.awaitData();
        return colleague;
    }

    private static Locator firstPartition(Tab tab) {
        return tab.main().getByRole(AriaRole.ARTICLE).first().getByRole(AriaRole.HEADING);
    }
}
