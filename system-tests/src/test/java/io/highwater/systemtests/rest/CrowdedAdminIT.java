package io.highwater.systemtests.rest;

import static io.highwater.systemtests.rest.Api.TOPICS;
import static io.highwater.systemtests.rest.Api.assertProblem;
import static io.highwater.systemtests.rest.Api.statusesAtOnce;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.highwater.systemtests.support.Eventually;
import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The admin API, with its usual heap and limits, serves an ordinary caller while others misbehave. */
@Tag("long")
@HighwaterTest(brokers = 1, shared = false)
class CrowdedAdminIT {
    private static final String LARGE_RECORD = "{'value':'" + "x".repeat(1_000_000) + "'}";

    private final LocalCluster cluster;
    private final Api api;
    private final String topic;
    private final String records;
    private final List<Socket> sockets = new ArrayList<>();

    CrowdedAdminIT(LocalCluster cluster) {
        this.cluster = cluster;
        this.api = new Api(cluster);
        this.topic = api.topic("'partitions':1");
        this.records = TOPICS + "/" + topic + "/records";
    }

    @AfterEach
    void itHasSurvivedWithoutComplaint() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
        assertThat(cluster.admin().log()).doesNotContain("OutOfMemoryError", "\tat ");
        await().atMost(Eventually.LIMIT).untilAsserted(this::largeCallsAreServed);
    }

    @Test
    void sendersThatStopGiveUpTheirThreads() throws IOException {
        double before = dropped("threads");
        for (int i = 0; i < 200; i++) {
            send(post(records, 1000) + "{");
            // Nobody reads this one's body, and the server would wait for it after it has answered.
            send("GET /api/v1/cluster HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1000\r\n\r\n");
        }

        smallCallsAreServed();
        assertThat(dropped("threads")).isGreaterThan(before);
    }

    @Test
    void sendersThatStopGiveUpTheirMemory() throws IOException {
        double before = dropped("memory");
        for (int i = 0; i < 2; i++) {
            send(post(records, 16 << 20) + " ".repeat((16 << 20) - 1000));
        }

        smallCallsAreServed();
        await().atMost(Eventually.LIMIT).untilAsserted(() -> {
            largeCallsAreServed();
            assertThat(dropped("memory")).isGreaterThan(before);
        });
    }

    @Test
    void aSlowSenderIsServedWhileNobodyLacksAnything() throws Exception {
        String body = "{\"records\":[{\"value\":\"late\"}]}";
        Socket slow = send(post(records, body.length()));
        assertThat(api.values(topic, "waitMs=3000")).isEmpty();

        slow.getOutputStream().write(body.getBytes(StandardCharsets.UTF_8));

        assertThat(status(slow)).isEqualTo("200");
    }

    @Test
    void readersThatStopGiveUpTheirMemory() throws IOException {
        String large = api.topic("'partitions':1,'configs':{'max.message.bytes':20000000}");
        api.write(large, "", "{'value':'" + "x".repeat(15_000_000) + "'}").expect(200);
        double before = dropped("memory");
        for (int i = 0; i < 40; i++) {
            send(get(TOPICS + "/" + large + "/partitions/0/records?limit=" + (1 + i % 8)));
        }

        smallCallsAreServed();
        await().atMost(Eventually.LIMIT).until(() -> dropped("memory") > before);
    }

    @Test
    void longPollsAndHalfSentHeadersLeaveRoomForOthers() throws IOException {
        String idle = api.topic("'partitions':1");
        List<Socket> waiting = new ArrayList<>();
        for (int i = 0; i < 1300; i++) {
            waiting.add(send(get(TOPICS + "/" + idle + "/partitions/0/records?waitMs=60000")));
        }
        await().atMost(Eventually.LIMIT).until(() -> {
            for (Socket poll : List.copyOf(waiting)) {
                if (poll.getInputStream().available() > 0) {
                    assertThat(status(poll)).isEqualTo("503");
                    waiting.remove(poll);
                }
            }
            return waiting.size() <= 1200;
        });
        for (int i = 0; i < 1000; i++) {
            send("GET /api/v1/cluster HTTP/1.1\r\nHost: loc");
        }

        smallCallsAreServed();
        assertThat(dropped("connections")).isPositive();
        String largest = "{'records':[" + (LARGE_RECORD + ",").repeat(15) + LARGE_RECORD + "]}";
        assertThat(statusesAtOnce(8, () -> api.post(records, largest))).isSubsetOf(200, 503);
        api.write(idle, "", "{'value':'news'}").expect(200);
        assertThat(status(waiting.get(0))).isEqualTo("200");
    }

    @Test
    void bodiesOfManySmallValuesCannotExhaustTheHeap() {
        String names =
                IntStream.range(0, 900_000).mapToObj(i -> "'k" + i + "':1").collect(Collectors.joining(","));
        Map.of(
                        "{'name':'t','configs':{" + names + "}}", TOPICS,
                        "{'name':'t','assignments':[" + "[],".repeat(900_000) + "[]]}", TOPICS,
                        "{'name':'" + "x".repeat(16_000_000) + "€'}", TOPICS,
                        "{'records':[{'value':{" + names + "}}]}", records + "?encoding=json",
                        "{'records':[{'value':'','headers':[" + "{'key':'a'},".repeat(450_000) + "{}]}]}", records)
                .forEach((text, path) -> {
                    byte[] body = text.replace('\'', '"').getBytes(StandardCharsets.UTF_8);
                    assertThat(statusesAtOnce(
                                    12, () -> api.post(path, "application/json", BodyPublishers.ofByteArray(body))))
                            .isSubsetOf(400, 413, 503);
                });
    }

    @Test
    void longListsTakeTurns() {
        String wide = Api.newName();
        api.post(TOPICS + "?partitions=false", "{'name':'" + wide + "','partitions':5000}");

        for (String path : List.of(TOPICS + "/" + wide, "/actuator/isr")) {
            assertThat(statusesAtOnce(80, () -> api.rest().get(path)))
                    .contains(200)
                    .isSubsetOf(200, 503);
        }
        api.rest().delete(TOPICS + "/" + wide);
    }

    @Test
    void aRecordThatUnpacksPastTheBudgetIsRefusedUnopened() throws Exception {
        String packed = api.topic("'partitions':1");
        Map<String, Object> config = Map.of(
                "bootstrap.servers",
                cluster.bootstrapServers(),
                "compression.type",
                "zstd",
                "max.request.size",
                300 << 20,
                "buffer.memory",
                300 << 20);
        try (var producer = new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer())) {
            for (int bytes : List.of(200 << 20, 3 << 20)) {
                producer.send(new ProducerRecord<>(packed, new byte[bytes])).get();
            }
        }

        assertProblem(api.read(packed, "offset=0"), 413, "body-memory", "offset 1");
        assertThat(api.values(packed, "offset=1&encoding=base64").get(0).length())
                .isEqualTo(4 << 20);
    }

    private void smallCallsAreServed() {
        api.rest().get("/actuator/health/liveness").expect(200);
        long offset = api.write(topic, "", "{'value':'small'}")
                .expect(200)
                .at("/items/0/offset")
                .asLong();
        assertThat(api.values(topic, "offset=" + offset)).containsExactly("small");
    }

    private void largeCallsAreServed() {
        api.write(topic, "", (LARGE_RECORD + ",").repeat(7) + LARGE_RECORD).expect(200);
    }

    private double dropped(String lacking) {
        return api.rest()
                .get("/actuator/metrics/highwater.rest.clients.dropped?tag=lacking:" + lacking)
                .expect(200)
                .at("/measurements/0/value")
                .asDouble();
    }

    private static String post(String path, int length) {
        return "POST " + path + " HTTP/1.1\r\nHost: localhost\r\nContent-Length: " + length + "\r\n\r\n";
    }

    private static String get(String path) {
        return "GET " + path + " HTTP/1.1\r\nHost: localhost\r\n\r\n";
    }

    private Socket send(String text) throws IOException {
        Socket socket = new Socket();
        sockets.add(socket);
        socket.setReceiveBufferSize(4096);
        socket.setSoTimeout((int) Eventually.LIMIT.toMillis());
        socket.connect(new InetSocketAddress(
                cluster.adminUri().getHost(), cluster.adminUri().getPort()));
        socket.getOutputStream().write(text.getBytes(StandardCharsets.UTF_8));
        return socket;
    }

    private static String status(Socket socket) throws IOException {
        return new String(socket.getInputStream().readNBytes(12), StandardCharsets.US_ASCII).substring(9);
    }
}
