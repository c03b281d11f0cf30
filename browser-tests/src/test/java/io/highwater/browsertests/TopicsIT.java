package io.highwater.browsertests;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class TopicsIT extends InBrowser {
    @Test
    void aTopicIsCreatedAfterTheApiHasSaidWhatWasWrong() {
        String name = newName("payments");
        tab.expectFailedRequests();
        tab.open("/topics");

        tab.button("Create topic…").click();
        tab.field("Name").fill(name);
        tab.field("Partitions").fill("2");
        tab.field("Replication factor").fill("9");
        tab.field("Settings").fill("retention.ms=60000\n");
        tab.button("Create").click();
        String detail = rest.post("/api/v1/topics", "{\"name\":\"%s\",\"replicationFactor\":9}".formatted(name))
                .expect(400)
                .get("detail")
                .asString();
        assertThat(tab.alert()).containsText(detail);
        tab.field("Replication factor").fill("2");
        tab.button("Create").click();

        assertThat(tab.title()).hasText(name);
        assertThat(tab.main().getByRole(AriaRole.ARTICLE)).hasCount(2);
        assertThat(topic(name).get("replicationFactor").asInt()).isEqualTo(2);
        assertThat(topic(name).get("configs").toString()).isEqualTo("{\"retention.ms\":\"60000\"}");
    }

    @Test
    void aTopicIsCreatedThroughSwaggerUi() {
        String name = newName("swagger");
        tab.open("/");
        tab.link("REST API").click();

        Locator operation = tab.page().locator(".opblock[id$=-createTopic]");
        operation.locator(".opblock-summary-control").click();
        assertThat(operation.locator("textarea")).not().isEmpty();
        operation.locator("textarea").fill("{\"name\": \"%s\", \"partitions\": 2}".formatted(name));
        tab.button("Execute").click();

        assertThat(operation.locator(".live-responses-table tbody .response-col_status"))
                .hasText("201");
        assertThat(topic(name).get("partitions")).hasSize(2);
    }

    @Test
    void anEditOfSettingsLeavesWhatSomeoneElseChangedMeanwhile() {
        String name = rest.createTopic("edited", 1);
        configure(name, "\"retention.ms\":\"1000000\",\"segment.ms\":\"2000000\"");
        tab.open("/topics/" + name + "/settings");

        tab.button("Edit settings…").click();
        configure(name, "\"retention.ms\":\"3000000\"");
        tab.dialog().getByRole(AriaRole.TEXTBOX).fill("retention.ms=1000000\ncleanup.policy=compact");
        tab.button("Save").click();

        assertThat(tab.row("Settings", "cleanup.policy")).containsText("compact");
        assertThat(topic(name).get("configs").toString())
                .isEqualTo("{\"cleanup.policy\":\"compact\",\"retention.ms\":\"3000000\"}");

        tab.button("Add partitions…").click();
        tab.field("Partitions in all").fill("3");
        tab.button("Add partitions").click();
        assertThat(tab.main()).containsText("3 partitions");
    }

    @Test
    void aTopicIsDeletedOnlyByItsNameAndItsPageThenSaysSo() {
        String name = rest.createTopic("doomed", 1);
        tab.expectFailedRequests();
        tab.open("/topics/" + name + "/settings");

        try (Tab watcher = new Tab(chromium, cluster.adminUri())) {
            watcher.expectFailedRequests();
            watcher.open("/topics/" + name);
            tab.button("Delete topic…").click();
            tab.button("Delete topic").click();
            assertThat(tab.alert()).containsText("type " + name);
            topic(name);
            tab.field("Type its name to confirm").fill(name);
            tab.button("Delete topic").click();

            assertThat(tab.title()).hasText("Topics");
            assertThat(watcher.alert()).containsText("HTTP 404");
            assertThat(watcher.main().getByRole(AriaRole.ARTICLE)).hasCount(0);
        }
    }

    private JsonNode topic(String name) {
        return rest.get("/api/v1/topics/" + name).expect(200);
    }

    private void configure(String name, String settings) {
        rest.send("PATCH", "/api/v1/topics/" + name, "{\"configs\":{" + settings + "}}")
                .expect(200);
    }
}
