package io.highwater.kafkatests.tools;

import static io.highwater.kafkatests.support.KafkaProgram.KAFKA_CONFIGS;
import static io.highwater.kafkatests.support.KafkaProgram.KAFKA_REASSIGN_PARTITIONS;
import static io.highwater.kafkatests.support.KafkaProgram.KAFKA_TOPICS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.highwater.systemtests.support.KafkaClients;
import io.highwater.systemtests.support.Rest;
import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

@HighwaterTest
class ReassignToolIT {
    private static final int RECORDS = 200;

    private final Tools tools;
    private final Rest rest;
    private final KafkaClients clients;

    @TempDir
    private Path directory;

    ReassignToolIT(LocalCluster cluster) {
        tools = new Tools(cluster.bootstrapServers());
        rest = Rest.of(cluster);
        clients = KafkaClients.of(cluster);
    }

    private void createWithRecords(String topic, String assignment) throws Exception {
        tools.run(KAFKA_TOPICS, "--create --topic %s --replica-assignment %s", topic, assignment);
        try (KafkaProducer<byte[], byte[]> producer = clients.producer(Map.of())) {
            for (int record = 0; record < RECORDS; record++) {
                producer.send(new ProducerRecord<>(topic, 0, null, new byte[10_000]));
            }
        }
    }

    private List<String> reassign(String arguments, Path plan) throws Exception {
        return tools.run(KAFKA_REASSIGN_PARTITIONS, arguments + " --reassignment-json-file %s", plan);
    }

    private void awaitVerified(Path plan) {
        await().pollInSameThread()
                .atMost(Duration.ofSeconds(60))
                .untilAsserted(() -> assertThat(reassign("--verify", plan))
                        .filteredOn(line -> line.startsWith("Reassignment of"))
                        .isNotEmpty()
                        .allMatch(line -> line.endsWith("is completed.")));
    }

    private JsonNode partition(String topic) {
        return rest.get("/api/v1/topics/" + topic + "/partitions/0").expect(200);
    }

    private List<String> throttles() throws Exception {
        return tools.run(KAFKA_CONFIGS, "--entity-type brokers --describe").stream()
                .filter(line -> line.contains("throttled.rate"))
                .toList();
    }

    private Path plan(String topic, String replicas) throws Exception {
        return Files.writeString(
                directory.resolve("plan.json"),
                "{\"version\":1,\"partitions\":[{\"topic\":\"%s\",\"partition\":0,\"replicas\":%s}]}"
                        .formatted(topic, replicas));
    }

    @Test
    void generatesExecutesAndVerifiesAPlan() throws Exception {
        createWithRecords("generated", "1:2,2:1");
        Path topics = Files.writeString(
                directory.resolve("topics.json"), "{\"version\":1,\"topics\":[{\"topic\":\"generated\"}]}");
        List<String> printed = tools.run(
                KAFKA_REASSIGN_PARTITIONS, "--generate --broker-list 2,3 --topics-to-move-json-file %s", topics);
        Path plan = Files.writeString(directory.resolve("plan.json"), printed.get(printed.size() - 1));

        reassign("--execute", plan);

        awaitVerified(plan);
        assertThat(partition("generated").get("isr").values())
                .map(JsonNode::asInt)
                .containsOnly(2, 3);
        assertThat(clients.readAll("generated")).hasSize(RECORDS);
        assertThat(tools.run(KAFKA_REASSIGN_PARTITIONS, "--list")).containsExactly("No partition reassignments found.");
    }

    @Test
    void aThrottleHoldsAMoveBackUntilItIsRaised() throws Exception {
        createWithRecords("throttled", "1");
        Path plan = plan("throttled", "[2,3]");

        reassign("--execute --throttle 1000", plan);

        // Unthrottled, the two megabytes would take a tenth of a second.
        await().pollInSameThread()
                .during(Duration.ofSeconds(2))
                .untilAsserted(() -> assertThat(tools.run(KAFKA_REASSIGN_PARTITIONS, "--list"))
                        .contains("throttled-0: replicas: 2,3,1. adding: 2,3. removing: 1."));
        assertThat(reassign("--verify", plan)).anyMatch(line -> line.endsWith("is still in progress."));
        assertThat(throttles()).hasSize(6);
        assertThat(partition("throttled").findValuesAsString("outOfSyncReason"))
                .filteredOn("MOVING_IN"::equals)
                .hasSize(2);
        assertThat(rest.get("/api/v1/cluster").expect(200).get("healthy").asBoolean())
                .isTrue();
        assertThat(tools.run(KAFKA_TOPICS, "--describe --topic throttled --under-replicated-partitions"))
                .isEmpty();

        reassign("--execute --additional --throttle 100000000", plan);

        awaitVerified(plan);
        await().pollInSameThread().untilAsserted(() -> assertThat(throttles()).isEmpty());
        assertThat(partition("throttled").get("leader").asInt()).isEqualTo(2);
        assertThat(clients.readAll("throttled")).hasSize(RECORDS);
    }

    @Test
    void cancelsAMove() throws Exception {
        createWithRecords("cancelled", "1:2");
        Path plan = plan("cancelled", "[3,2]");
        reassign("--execute --throttle 1000", plan);

        assertThat(reassign("--cancel", plan)).anyMatch(line -> line.startsWith("Successfully cancelled"));

        assertThat(tools.run(KAFKA_REASSIGN_PARTITIONS, "--list")).containsExactly("No partition reassignments found.");
        assertThat(partition("cancelled").get("replicas")).hasToString("[1,2]");
        await().pollInSameThread().untilAsserted(() -> assertThat(throttles()).isEmpty());
        assertThat(clients.readAll("cancelled")).hasSize(RECORDS);
    }
}
