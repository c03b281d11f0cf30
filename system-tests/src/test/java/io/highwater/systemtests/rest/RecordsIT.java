package io.highwater.systemtests.rest;

import static io.highwater.systemtests.rest.Api.TOPICS;
import static io.highwater.systemtests.rest.Api.assertProblem;
import static io.highwater.systemtests.rest.Api.json;
import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.systemtests.support.KafkaClients;
import io.highwater.systemtests.support.Rest;
import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

@HighwaterTest
class RecordsIT {
    private final KafkaClients kafka;
    private final Api api;

    RecordsIT(LocalCluster cluster) {
        this.kafka = KafkaClients.of(cluster);
        this.api = new Api(cluster);
    }

    @Test
    void nullAndEmptyStayApart() {
        String topic = api.topic("'partitions':1");

        JsonNode written = api.write(
                        topic,
                        "",
                        "{'value':null},{'key':'','value':'','headers':[{'key':'h','value':''},{'key':'h'}]}")
                .expect(200);

        assertThat(written).isEqualTo(json("{'items':[{'partition':0,'offset':0},{'partition':0,'offset':1}]}"));
        JsonNode page = api.read(topic, "offset=0").expect(200);
        page.get("items")
                .forEach(record -> assertThat(
                                record.asObject().remove("timestamp").asLong())
                        .isPositive());
        assertThat(page).isEqualTo(json("""
                {'items':[{'offset':0,'key':null,'value':null,'headers':[]},
                          {'offset':1,'key':'','value':'','headers':[{'key':'h','value':''},{'key':'h','value':null}]}],
                 'nextOffset':2}"""));
    }

    @Test
    void everySpellingOfAcksWrites() {
        String topic = api.topic("'partitions':1");
        List<String> spellings = List.of("1", "all", "-1", "ALL", "0");

        for (String acks : spellings) {
            JsonNode written =
                    api.write(topic, "acks=" + acks, "{'value':'" + acks + "'}").expect(200);
            assertThat(written.at("/items/0/offset").isNull()).isEqualTo(acks.equals("0"));
        }

        eventually(() -> assertThat(api.values(topic, "")).isEqualTo(spellings));
    }

    @Test
    void keysPickTheJavaClientsPartitionInEveryEncoding() throws Exception {
        String topic = api.topic("'partitions':7");
        try (var producer = kafka.producer(Map.of())) {
            for (String key : List.of("", "a", "order-1", "Grüße", "😀", "a longer key than the others")) {
                byte[] bytes = key.getBytes(StandardCharsets.UTF_8);
                int partition = producer.send(new ProducerRecord<>(topic, bytes, bytes))
                        .get()
                        .partition();

                for (String encoding : List.of("text", "json")) {
                    JsonNode written = api.write(topic, "encoding=" + encoding, "{'key':'" + key + "','value':'v'}")
                            .expect(200);
                    assertThat(written.at("/items/0/partition").asInt()).isEqualTo(partition);
                }
            }
        }
    }

    @Test
    void jsonKeepsItsNumbersAndBinaryIsNeverGarbled() {
        String topic = api.topic("'partitions':1");
        api.write(topic, "encoding=json", "{'value':{'price': 1.10}}").expect(200);
        api.write(topic, "encoding=base64", "{'key':'AA==','value':'/wA='}").expect(200);

        assertThat(api.read(topic, "encoding=json&limit=1").body()).contains("\"value\":{\"price\":1.10}");
        assertThat(kafka.readAll(topic).get(1).value()).containsExactly(0xff, 0);
        assertThat(api.values(topic, "offset=1&encoding=base64")).containsExactly("/wA=");
        assertProblem(api.read(topic, ""), 422, "offset 1", "encoding=base64");
    }

    @Test
    void tenThousandRecordsComeBackInOrderPageByPage() {
        String topic = api.topic("'partitions':1");
        List<String> values =
                IntStream.range(0, 10_000).mapToObj(i -> i + "x".repeat(1500)).toList();
        api.write(
                        topic,
                        "",
                        values.stream()
                                .map(value -> "{'value':'" + value + "'}")
                                .collect(Collectors.joining(",")))
                .expect(200);

        List<String> read = new ArrayList<>();
        while (read.size() < values.size()) {
            JsonNode page = api.read(topic, "limit=10000&offset=" + read.size()).expect(200);
            read.addAll(Api.strings(page.get("items"), "value"));

            assertThat(page.get("items").size()).isBetween(1, (4 << 20) / 1500);
            assertThat(page.get("nextOffset").asInt()).isEqualTo(read.size());
        }

        assertThat(read).isEqualTo(values);
        assertThat(api.values(topic, "offset=10000")).isEmpty();
        assertProblem(api.read(topic, "offset=10001"), 400, "from 0 to 10000");
    }

    @Test
    void recordsOfExactlyTheTopicsLimitFitAndOneByteMoreRefusesThemAll() {
        String topic = api.topic("'partitions':1,'configs':{'max.message.bytes':1000}");
        String fits = "{'value':'" + "x".repeat(930) + "'}";

        assertProblem(api.write(topic, "", fits + "," + fits.replace(":'", ":'y")), 413, "records[1]", "1001", "1000");
        JsonNode written = api.write(topic, "", String.join(",", Collections.nCopies(20, fits)))
                .expect(200);

        assertThat(written.at("/items/19/offset").asInt()).isEqualTo(19);
    }

    @Test
    void theLargestBodiesAtOnceAreServedOrRefusedButNeverExhaustTheHeap() {
        String topic = api.topic("'partitions':1,'configs':{'max.message.bytes':20000000}");
        String text = "x".repeat(16_000_000) + "€";

        for (String value : List.of("'" + text + "'", "{'text':'" + text + "'}")) {
            assertThat(Api.statusesAtOnce(4, () -> api.write(topic, "encoding=json", "{'value':" + value + "}")))
                    .isSubsetOf(200, 503);
            api.write(topic, "encoding=json", "{'value':" + value + "}").expect(200);
        }
        assertThat(Api.statusesAtOnce(4, () -> api.read(topic, "encoding=json")))
                .contains(200)
                .isSubsetOf(200, 503);

        assertThat(text.equals(api.values(topic, "encoding=json").get(0))).isTrue();
        api.rest().delete(TOPICS + "/" + topic);
    }

    @Test
    void manyLongPollsAreAllAnsweredByOneWrite() throws Exception {
        String topic = api.topic("'partitions':1");
        // More than the web server has threads, so the write gets through only if waiting takes none.
        int polls = 300;
        ExecutorService readers = Executors.newFixedThreadPool(polls);
        try {
            List<CompletableFuture<List<String>>> answers = IntStream.range(0, polls)
                    .mapToObj(i ->
                            CompletableFuture.supplyAsync(() -> api.values(topic, "offset=0&waitMs=50000"), readers))
                    .toList();
            assertThat(api.values(topic, "offset=0&waitMs=1000")).isEmpty();
            assertThat(answers).noneMatch(CompletableFuture::isDone);

            api.write(topic, "", "{'value':'news'}").expect(200);

            assertThat(answers).allSatisfy(answer -> assertThat(answer.join()).containsExactly("news"));
        } finally {
            readers.shutdownNow();
        }
    }

    @Test
    void aTopicCreatedAgainUnderItsNameShowsNothingOfTheOldOne() {
        String topic = api.topic("'partitions':1");
        api.write(topic, "", "{'value':'old'},{'value':'old'}").expect(200);
        assertThat(api.values(topic, "limit=1")).containsExactly("old");

        api.rest().delete(TOPICS + "/" + topic);
        api.create(topic, "'partitions':1").expect(201);
        api.write(topic, "", "{'value':'first'},{'value':'second'}").expect(200);

        assertThat(api.values(topic, "offset=1")).containsExactly("second");
    }

    @Test
    void restNeverCreatesATopicNorRevivesADeletedOne() throws Exception {
        String unknown = Api.newName();
        assertProblem(api.write(unknown, "", "{'value':'v'}"), 404, unknown);
        assertProblem(api.read(unknown, ""), 404, unknown);
        String deleted = api.topic("'partitions':1");
        api.write(deleted, "", "{'value':'v'}").expect(200);
        CompletableFuture<Rest.Response> poll =
                CompletableFuture.supplyAsync(() -> api.read(deleted, "offset=1&waitMs=50000"));
        assertThat(api.values(deleted, "offset=1&waitMs=200")).isEmpty();

        api.rest().delete(TOPICS + "/" + deleted);

        assertProblem(poll.get(), 404, deleted);
        // A batch for a topic that is new to it makes the shared producer ask after all topics that it has known.
        for (int i = 0; i < 3; i++) {
            api.write(api.topic("'partitions':1"), "", "{'value':'v'}").expect(200);
        }
        try (Admin admin = kafka.admin()) {
            assertThat(admin.listTopics().names().get()).doesNotContain(unknown, deleted);
        }
    }
}
