package io.highwater.browsertests;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class OutagesIT extends InBrowser {
    @Test
    void theIsrShrinksWithItsReasonAndHealsWithoutAReload() {
        String topic = topicOn("[[1,2,3]]");
        topicOn("[[1,2,3],[1,2,3],[1,2,3],[1,2,3]]");
        write(topic, "a", "b");
        tab.open("/topics/" + topic + "/partitions/0");
        assertThat(replica(1)).containsText("leader");
        assertThat(fact("In sync")).hasText("1, 2, 3");

        cluster.broker(1).kill();
        write(topic, "c", "d", "e");

        assertThat(fact("In sync")).hasText("2, 3");
        assertThat(tab.section("Replicas")).containsText("Broker 1 is out of sync: it is down.");
        assertThat(replica(2)).containsText(Pattern.compile("leader.*LEO 5"));
        assertThat(fact("Leader epoch")).hasText("1");
        assertThat(tab.section("Replicas")).containsText("HW 5");
        assertThat(tab.section("Recent events")).containsText("broker 2 leads in epoch 1 · ISR 2, 3");
        assertThat(tab.page().getByRole(AriaRole.COMPLEMENTARY)).not().containsText("Healthy");
        tab.screenshot("brokerDown");
        try (Tab other = new Tab(chromium, cluster.adminUri())) {
            other.open("/brokers");
            assertThat(other.row("Brokers", "Broker 1")).containsText("Down");
            other.row("Brokers", "Broker 2").getByText("Unsafe").click();
            assertThat(other.section("Restart safety")).containsText("Do not restart now.");
            other.open("/");
            assertThat(other.section("Recent events")).containsText(Pattern.compile("Broker down.*\\d partitions"));
        }

        cluster.broker(1).start();

        assertThat(fact("In sync")).hasText("1, 2, 3");
        assertThat(replica(1)).containsText("LEO 5");
        assertThat(tab.section("Replicas")).not().containsText("out of sync");
        assertThat(tab.page().getByRole(AriaRole.COMPLEMENTARY)).containsText("Healthy");
        assertThat(tab.loads()).isEqualTo(1);
    }

    @Test
    void dataThatCannotBeRenewedStaysAndIsCalledStale() {
        tab.expectFailedRequests();
        tab.open("/brokers");
        assertThat(tab.warnings()).isEmpty();

        cluster.admin().freeze();
        assertThat(tab.warnings()).containsText(Pattern.compile("Stale data.*slow to answer"));
        assertThat(tab.rows("Brokers")).hasCount(4);
        assertThat(tab.main()).not().containsText(Pattern.compile("Safe"));
        cluster.admin().thaw();
        assertThat(tab.warnings()).isEmpty();

        tab.page().context().setOffline(true);
        assertThat(tab.warnings()).containsText(Pattern.compile("Stale data.*does not answer"));
        assertThat(tab.page().getByRole(AriaRole.COMPLEMENTARY)).containsText("Health unknown");
        tab.screenshot("stale");
        tab.link("Topics").click();
        assertThat(tab.alert()).hasText("The admin API does not answer.");
        tab.page().context().setOffline(false);
        assertThat(tab.alert()).hasCount(0);
        assertThat(tab.warnings()).isEmpty();
    }

    @Test
    void withoutAControllerEveryPageSaysThatLeadersAreTheLastKnown() {
        tab.expectFailedRequests();
        tab.open("/");

        cluster.controller(1).freeze();
        assertThat(tab.warnings()).containsText("No controller answers.");
        assertThat(tab.main()).containsText("Leaders go on serving");
        cluster.controller(1).thaw();

        assertThat(tab.main()).containsText("Controller 1 is active");
        assertThat(tab.warnings()).isEmpty();
    }

    private Locator replica(int broker) {
        return tab.named(AriaRole.GROUP, "Broker " + broker);
    }

    private Locator fact(String name) {
        return tab.main().locator("dt:text-is('" + name + "') + dd");
    }
}
