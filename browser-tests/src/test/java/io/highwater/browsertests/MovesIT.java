package io.highwater.browsertests;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class MovesIT extends InBrowser {
    @Test
    void aMoveShowsItsProgressAndCanBeCancelledOrHurried() {
        String topic = topicOn("[[1]]");
        for (int i = 0; i < 50; i++) {
            write(topic, "x".repeat(100_000));
        }

        raiseFactorSlowly(topic);
        Locator bar = tab.named(AriaRole.PROGRESSBAR, "Progress of " + topic + "/0");
        assertThat(bar).hasAttribute("value", Pattern.compile("^0\\.\\d+"));
        assertThat(tab.row("Moves", topic)).containsText("Copying");
        tab.screenshot("moving");
        tab.button("Cancel…").click();
        tab.button("Stop moving").click();
        assertThat(tab.main()).containsText("Nothing is moving");
        assertThat(get("/topics/" + topic + "/partitions/0").get("replicas")).hasSize(1);

        raiseFactorSlowly(topic);
        tab.button("Change rate…").click();
        tab.field("Rate limit in MB/s").fill("100");
        tab.button("Change the limit").click();
        assertThat(tab.main()).containsText("Nothing is moving");
        assertThat(get("/topics/" + topic + "/partitions/0").get("isr")).hasSize(2);
    }

    @Test
    void aBrokerIsDrainedOnlyAfterItsDryRunAndRebalancingFillsItAgain() {
        String topic = topicOn("[[4,1],[4,2],[4,3]]");
        tab.open("/brokers/4");

        tab.button("Drain…").click();
        assertThat(tab.rows("Planned moves").first()).containsText("4");
        tab.screenshot("dryRun");
        tab.press("Escape");
        assertThat(get("/brokers/4").get("draining").asBoolean()).isFalse();
        assertThat(get("/reassignments").get("items")).isEmpty();

        tab.button("Drain…").click();
        tab.button("Start draining").click();
        assertThat(tab.main()).containsText("Nothing is moving");
        assertThat(get("/brokers/4").get("replicas").asInt()).isZero();
        assertThat(get("/topics/" + topic).get("replicationFactor").asInt()).isEqualTo(2);

        tab.open("/brokers/4");
        assertThat(tab.section("Restart safety")).containsText("Safe to restart.");
        tab.button("Return to service…").click();
        tab.button("Return to service").click();
        assertThat(tab.dialog()).hasCount(0);
        tab.open("/brokers");
        tab.button("Rebalance…").click();
        tab.button("Start rebalancing").click();
        assertThat(tab.main()).containsText("Nothing is moving");
        assertThat(get("/brokers/4").get("replicas").asInt()).isPositive();
    }

    private void raiseFactorSlowly(String topic) {
        tab.open("/topics/" + topic + "/settings");
        tab.button("Change replication factor…").click();
        tab.field("Replication factor").fill("2");
        tab.button("Show the plan").click();
        assertThat(tab.rows("Planned moves")).containsText(Pattern.compile("1 → 1, \\d.*5(\\.\\d+)? MB"));
        tab.field("Rate limit in MB/s").fill("0.05");
        tab.button("Change the factor").click();
        assertThat(tab.title()).hasText("Moves");
    }

    private JsonNode get(String path) {
        return rest.get("/api/v1" + path).expect(200);
    }
}
