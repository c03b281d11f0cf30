package io.highwater.browsertests;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Download;
import com.microsoft.playwright.Locator;
import java.util.Base64;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;

class RecordsIT extends InBrowser {
    private static final String SCRIPT = "<script>alert(1)</script>";
    private static final String IMAGE = "\"><img src=x onerror=alert(2)>";

    @Test
    void aRecordFullOfMarkupIsSentAndReadAsText() {
        String topic = rest.createTopic("markup", 3);
        tab.open("/topics/" + topic + "/records");
        assertThat(tab.section("Records")).containsText("No records");

        tab.field("Key").fill(IMAGE);
        tab.field("Value").fill(SCRIPT + " é😀");
        tab.page().getByText("More options").click();
        tab.field("Headers").fill("<b>h</b>=" + IMAGE);
        tab.button("Send").click();

        Locator cells = tab.rows("Records").locator("td");
        assertThat(cells.nth(1)).hasText(IMAGE);
        assertThat(cells.nth(2)).hasText(SCRIPT + " é😀<b>h</b>: " + IMAGE);
        tab.button("Open").click();
        assertThat(tab.dialog().locator("pre")).hasText(new String[] {IMAGE, SCRIPT + " é😀", IMAGE});
        assertThat(tab.page().locator("main, dialog").locator("script, img, b")).hasCount(0);
        tab.press("Escape");
        ConsumerRecord<byte[], byte[]> stored = clients.readAll(topic).get(0);
        assertThat(new String(stored.value(), UTF_8)).isEqualTo(SCRIPT + " é😀");
        assertThat(tab.section("Send a record"))
                .containsText("Written to partition " + stored.partition() + ", offset 0");
    }

    @Test
    void bytesAreNeverGarbled() {
        String topic = rest.createTopic("bytes", 1);
        byte[] binary = new byte[256];
        IntStream.range(0, 256).forEach(i -> binary[i] = (byte) (255 - i));
        String json = "{\"id\":12345678901234567890,\"id\":1.0,\"empty\":[],\"note\":\"" + "a, ".repeat(40) + "\"}";
        for (byte[] value : new byte[][] {binary, {0, 0, 0, 7}, json.getBytes(UTF_8), {}}) {
            String body = "{\"records\":[{\"value\":\"%s\"}]}"
                    .formatted(Base64.getEncoder().encodeToString(value));
            rest.post("/api/v1/topics/" + topic + "/records?encoding=base64", body)
                    .expect(200);
        }
        tab.open("/topics/" + topic + "/records");
        tab.page().getByText("More options").click();
        tab.field("Send no value (a tombstone)").check();
        tab.button("Send").click();

        Locator values = tab.rows("Records").locator("td[data-title=Value]");
        assertThat(values.nth(0)).hasText("null (tombstone)");
        assertThat(values.nth(1)).hasText("(empty)");
        assertThat(values.nth(3)).hasText("binary 00 00 00 07");
        tab.button("Open").nth(2).click();
        assertThat(tab.dialog().locator("pre").textContent())
                .startsWith(
                        "{\n  \"id\": 12345678901234567890,\n  \"id\": 1.0,\n  \"empty\": [],\n  \"note\": \"a, a, ");
        tab.press("Escape");
        tab.button("Open").nth(4).click();
        assertThat(tab.dialog().locator("pre")).containsText("0000f0 0f 0e 0d 0c");
        Download download =
                tab.page().waitForDownload(() -> tab.button("Download").click());
        assertThat(download.path()).hasBinaryContent(binary);
    }

    @Test
    void newRecordsArriveWithoutDisturbingFocusSelectionOrTypedText() {
        String topic = rest.createTopic("live", 1);
        write(topic, "first");
        tab.open("/topics/" + topic + "/records");

        tab.field("Value").click();
        tab.type("half done");
        tab.press("Home");
        write(topic, "second");
        assertThat(tab.rows("Records")).hasCount(2);
        tab.type("still ");
        assertThat(tab.field("Value")).hasValue("still half done");

        tab.rows("Records").getByText("first").selectText();
        write(topic, "third");
        assertThat(tab.rows("Records").first()).containsText("third");
        assertThat(tab.page().evaluate("getSelection().toString()")).isEqualTo("first");
    }

    @Test
    void aLongLogIsReadPageByPage() {
        String topic = rest.createTopic("long", 1);
        write(topic, IntStream.range(0, 60).mapToObj(i -> "record " + i + ".").toArray(String[]::new));
        rest.delete("/api/v1/topics/" + topic + "/partitions/0/records?before=5")
                .expect(200);
        tab.expectFailedRequests();
        tab.open("/topics/" + topic + "/records");

        assertShown(35, 59);
        tab.link("Older").click();
        assertShown(10, 34);
        tab.link("Oldest").click();
        assertShown(5, 29);
        tab.link("Newer").click();
        assertShown(30, 54);
        tab.field("From offset").fill("2");
        tab.press("Enter");
        assertThat(tab.alert()).containsText("HTTP 400");
        tab.link("Newest").click();
        assertShown(35, 59);
    }

    @Test
    void theNewestRecordsAreShownEvenIfNoAnswerHoldsThemAll() {
        String topic = rest.createTopic("large", 1);
        for (int i = 0; i < 6; i++) {
            write(topic, "record " + i + "." + "x".repeat(1_000_000));
        }

        tab.open("/topics/" + topic + "/records");

        assertShown(0, 5);
    }

    private void assertShown(int oldest, int newest) {
        assertThat(tab.rows("Records").first()).containsText("record " + newest + ".");
        assertThat(tab.rows("Records").last()).containsText("record " + oldest + ".");
    }
}
