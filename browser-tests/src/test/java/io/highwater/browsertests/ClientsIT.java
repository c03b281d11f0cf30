package io.highwater.browsertests;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.BoundingBox;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** What Kafka clients do, as the console shows it. They choose their own names. */
class ClientsIT extends InBrowser {
    private static final String HOSTILE = "<img src=x onerror=alert(1)>/../a b?c=d#e%41&'\"";

    @Test
    void groupsOfAnyNameShowTheirLagAndMembers() throws Exception {
        String topic = rest.createTopic("billed", 1);
        write(topic, "a", "b", "c");
        try (Admin admin = clients.admin()) {
            for (String id : List.of(HOSTILE, "..")) {
                admin.alterConsumerGroupOffsets(id, Map.of(new TopicPartition(topic, 0), new OffsetAndMetadata(1)))
                        .all()
                        .get();
            }
        }
        tab.open("/groups");
        tab.link("..").click();
        assertThat(tab.title()).hasText("..");
        assertThat(lag()).hasText("2");
        tab.page().goBack();
        tab.field("Filter by id").fill(HOSTILE);
        assertThat(tab.rows("Groups")).hasCount(1);
        tab.link(HOSTILE).click();
        tab.page().reload();

        assertThat(tab.title()).hasText(HOSTILE);
        write(topic, "d");
        assertThat(lag()).hasText("3");
        try (KafkaConsumer<byte[], byte[]> consumer = clients.consumer(
                Map.of("group.id", HOSTILE, "client.id", "<b>till</b>", "group.protocol", "consumer"))) {
            consumer.subscribe(List.of(topic));
            assertThat(consumer.poll(Duration.ofSeconds(60))).isNotEmpty();
            assertThat(tab.rows("Members")).containsText("<b>till</b>");
            assertThat(tab.rows("Offsets")).containsText("<b>till</b>");
        }
        assertThat(tab.main().locator("img, b")).hasCount(0);
    }

    @Test
    void theTransactionThatHoldsTheLsoIsNamedAndCanBeAborted() throws Exception {
        String topic = rest.createTopic("held", 1);
        write(topic, "a", "b");
        try (KafkaProducer<byte[], byte[]> producer = clients.producer(Map.of("transactional.id", HOSTILE))) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(topic, "open".getBytes(UTF_8))).get();
            write(topic, "behind it");
            tab.open("/topics/" + topic);

            Locator picture = tab.named(AriaRole.ARTICLE, topic + "/0");
            assertThat(picture).containsText(Pattern.compile("HW 4.*LW 0.*LSO 2"));
            assertThat(picture).containsText("LSO held at 2 by the transaction of " + HOSTILE);
            BoundingBox held = picture.locator(".open").first().boundingBox();
            assertThat(picture.locator(".mark.lso").first().boundingBox().x).isBetween(held.x - 2, held.x + 2);
            assertThat(picture.locator(".mark.hw").first().boundingBox().x)
                    .isBetween(held.x + held.width - 2, held.x + held.width + 2)
                    .isGreaterThan(held.x + 50);

            tab.link(HOSTILE).click();
            assertThat(tab.rows("Open transactions")).containsText(topic + "/0 holds the LSO at 2");
            tab.button("Abort…").click();
            tab.button("Abort transaction").click();

            assertThat(tab.main()).containsText("No open transactions");
            tab.open("/topics/" + topic + "/records");
            assertThat(tab.rows("Records").locator("td[data-title=Value]"))
                    .hasText(new String[] {"behind it", "b", "a"});
        }
    }

    @Test
    void throughputIsChartedAndItsHistorySurvivesAReload() {
        String topic = rest.createTopic("busy", 1);
        tab.open("/");
        Locator chart = tab.named(AriaRole.GROUP, "Bytes");
        assertThat(chart).containsText("In 0 B/s");

        write(topic, "x".repeat(500_000));

        Locator scale = chart.locator(".values > :first-child");
        assertThat(scale).hasText(Pattern.compile("kB/s|MB/s"));
        assertThat(chart).containsText("In 0 B/s");
        String peak = scale.textContent();
        tab.page().reload();
        assertThat(scale).hasText(peak);
    }

    private Locator lag() {
        return tab.rows("Offsets").locator("td[data-title=Lag]");
    }
}
