package io.highwater.systemtests.operations;

import static io.highwater.systemtests.operations.Operator.RECORD_BYTES;
import static io.highwater.systemtests.operations.Operator.assertRefused;
import static io.highwater.systemtests.operations.Operator.ids;
import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.kit.isr.PartitionView;
import io.highwater.systemtests.support.KafkaClients;
import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

@HighwaterTest
class MoveCallsIT {
    private static final int RECORDS = 80;

    private final Operator operator;
    private final String topic = "moves-" + UUID.randomUUID();

    MoveCallsIT(LocalCluster cluster) {
        this.operator = new Operator(cluster);
    }

    @AfterEach
    void deleteTopic() {
        operator.send("DELETE", "/topics/" + topic);
    }

    @Test
    void aRaisedFactorShowsItsProgressAndFinishesOnceItsLimitIsLifted() {
        operator.create(topic, "'assignments':[[1]]");
        operator.fill(topic, RECORDS);

        JsonNode trial = patch("dryRun=true&bytesPerSecond=1000000", "{'replicationFactor':3}", 200)
                .get("plan");
        assertThat(ids(trial.at("/items/0/adding"))).containsExactlyInAnyOrder(2, 3);
        assertThat(trial.get("bytes").asLong()).isBetween(2L * RECORDS * RECORD_BYTES, 17_000_000L);
        // Broker 1 has to send both copies.
        assertThat(trial.get("estimatedSeconds").asInt()).isEqualTo(17);
        assertThat(operator.moves(topic).get("items")).isEmpty();

        patch("bytesPerSecond=200000", "{'replicationFactor':3,'configs':{'min.insync.replicas':3}}", 202);
        eventually(() -> {
            JsonNode progress = operator.moves(topic).get("progress");
            assertThat(progress.get("bytesTotal")).isEqualTo(trial.get("bytes"));
            assertThat(progress.get("bytesCopied").asLong())
                    .isBetween(1L, trial.get("bytes").asLong() - 1);
            assertThat(progress.get("bytesPerSecond").asLong()).isPositive();
            assertThat(progress.get("estimatedSeconds").asLong()).isPositive();
        });
        operator.send("PATCH", "/reassignments?topic=" + topic, "{'bytesPerSecond':100000000}")
                .expect(200);
        operator.awaitMoves("topic=" + topic);

        assertThat(operator.partitions(topic).get(0).minIsr()).isEqualTo(3);
        assertThat(patch("", "{'replicationFactor':1}", 202).at("/plan/bytes").asLong())
                .isZero();
        operator.awaitMoves("topic=" + topic);
        assertThat(operator.partitions(topic).get(0).replicas()).containsExactly(1);
        assertThat(KafkaClients.of(operator.cluster()).readAll(topic)).hasSize(RECORDS);
    }

    @Test
    void aCancelledMoveLeavesThePartitionWhereItWas() {
        operator.create(topic, "'assignments':[[1],[1]]");
        operator.fill(topic, RECORDS);
        operator.send("PUT", "/reassignments/" + topic + "/0?bytesPerSecond=1000", "{'replicas':[2]}")
                .expect(202);

        JsonNode listed = operator.get("/reassignments?broker=2&limit=1&topic=" + topic);
        assertThat(ids(listed.at("/items/0/removing"))).containsExactly(1);
        assertThat(operator.get("/reassignments?broker=3&topic=" + topic).get("items"))
                .isEmpty();
        assertThat(cancel("/1")).isZero();
        assertThat(cancel("/0")).isOne();

        operator.awaitMoves("topic=" + topic);
        assertThat(operator.partitions(topic))
                .extracting(PartitionView::replicas)
                .containsOnly(List.of(1));
        assertThat(cancel("")).isZero();
    }

    @Test
    void whatCannotBeDoneIsRefusedWithItsCauseAndChangesNothing() {
        operator.create(topic, "'partitions':1");
        String partition = "/reassignments/" + topic + "/0";

        assertRefused(
                operator.send("PATCH", "/topics/" + topic, "{'partitions':2,'replicationFactor':4}"),
                400,
                "Replication factor 4 needs 4 brokers, but the cluster has 3 (1, 2, 3)");
        assertRefused(
                operator.send("PATCH", "/topics/" + topic, "{'replicationFactor':2,'configs':{'retention.ms':'x'}}"),
                400,
                "retention.ms");
        assertRefused(operator.send("PATCH", "/topics/" + topic + "?bytesPerSecond=1", "{}"), 400, "replicationFactor");
        operator.send("PATCH", "/topics/" + topic + "?dryRun=true", "{'partitions':2}")
                .expect(200);
        assertRefused(operator.send("POST", "/brokers/1/drain"), 409, "needs 3 brokers", "add a broker");
        assertRefused(operator.send("DELETE", "/brokers/1"), 409, "still has replicas");
        assertRefused(operator.send("POST", "/brokers/9/drain"), 404, "no broker 9");
        assertRefused(operator.send("GET", "/brokers/9/restart-safety"), 404, "no broker 9");
        assertRefused(operator.send("POST", "/rebalance?dryRun"), 400, "dryRun=true");
        assertRefused(operator.send("POST", "/rebalance?bytesPerSecond=0"), 400, "bytesPerSecond");
        assertRefused(operator.send("PATCH", "/reassignments", "{}"), 400, "bytesPerSecond");
        assertRefused(operator.send("GET", "/reassignments?topic=x" + topic), 404, "no topic");
        assertRefused(operator.send("PUT", partition, "{'replicas':[1,1]}"), 400, "twice");
        assertRefused(operator.send("PUT", partition, "{'replicas':[9]}"), 400, "broker 9");
        assertRefused(operator.send("PUT", partition, "{'replicas':[null]}"), 400, "replicas");
        assertRefused(operator.send("PUT", partition, "{'replicas':[]}"), 400, "no replicas");

        assertThat(operator.get("/brokers/1").get("draining").asBoolean()).isFalse();
        assertThat(operator.partitions(topic))
                .singleElement()
                .satisfies(view -> assertThat(view.replicas()).hasSize(3));
    }

    private JsonNode patch(String query, String body, int status) {
        return operator.send("PATCH", "/topics/" + topic + "?" + query, body).expect(status);
    }

    private int cancel(String partition) {
        return operator.send("DELETE", "/reassignments/" + topic + partition)
                .expect(200)
                .get("cancelled")
                .asInt();
    }
}
