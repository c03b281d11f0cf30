package io.highwater.systemtests.operations;

import static io.highwater.systemtests.operations.Operator.assertRefused;
import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.highwater.kit.isr.PartitionView;
import io.highwater.systemtests.failures.Load;
import io.highwater.systemtests.support.IsrWatch;
import io.highwater.systemtests.support.KafkaClients;
import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import io.highwater.testkit.NodeProcess;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The procedures of docs/moving.md, one after the other, while stock producers write with acks=all. */
@HighwaterTest(shared = false)
@Tag("load")
class OperationsIT {
    private static final Map<TopicPartition, OffsetAndMetadata> OFFSETS =
            Map.of(new TopicPartition("orders", 0), new OffsetAndMetadata(7));

    /** Lingering leaves the processors to the brokers that start. */
    private static final Map<String, ?> PRODUCER = Map.of("acks", "all", "linger.ms", 25);

    private final LocalCluster cluster;
    private final Operator operator;

    OperationsIT(LocalCluster cluster) {
        this.cluster = cluster;
        this.operator = new Operator(cluster);
    }

    @Test
    void brokersAreAddedRebalancedDrainedRemovedAndRestartedWithoutAFailedWrite() throws Exception {
        KafkaClients clients = KafkaClients.of(cluster);
        operator.create("orders", "'partitions':4");
        operator.create("single", "'partitions':4,'replicationFactor':1");
        try (Admin admin = clients.admin();
                Load orders = new Load(clients, "orders", PRODUCER);
                Load single = new Load(clients, "single", PRODUCER)) {
            admin.alterConsumerGroupOffsets("readers", OFFSETS).all().get();
            List<Runnable> steps = List.of(
                    () -> cluster.addBroker(4).start(),
                    this::rebalance,
                    this::raiseFactor,
                    this::drain,
                    this::remove,
                    () -> cluster.brokers().forEach(this::restart));
            for (Runnable step : steps) {
                step.run();
                orders.awaitProgress();
                single.awaitProgress();
            }
            for (Load load : List.of(orders, single)) {
                load.finish();
                load.assertNoWriteFailed();
                load.assertNothingLostOrDoubled();
            }
            assertThat(admin.listConsumerGroupOffsets("readers")
                            .partitionsToOffsetAndMetadata()
                            .get())
                    .isEqualTo(OFFSETS);
        }
        operator.create("afterwards", "'partitions':1");
        IsrWatch.of(cluster, "afterwards").awaitIsr(List.of(2, 3, 4));
        comeBackEmpty();
    }

    private void rebalance() {
        JsonNode plan =
                operator.send("POST", "/rebalance?bytesPerSecond=5000000").expect(202);
        operator.awaitMoves("");

        // 166 replicas, with the 150 of the offsets topic. Nothing moves but the new broker's share.
        assertThat(plan.get("newReplicas").asInt()).isEqualTo(41);
        assertThat(operator.get("/brokers").get("items"))
                .allSatisfy(broker -> assertThat(broker.get("replicas").asInt()).isBetween(41, 42));
        eventually(() -> assertThat(operator.partitions("orders"))
                .extracting(PartitionView::leader)
                .containsExactlyInAnyOrder(1, 2, 3, 4));
        assertThat(operator.send("POST", "/rebalance?dryRun=true").expect(200).get("items"))
                .isEmpty();
    }

    private void raiseFactor() {
        assertThat(operator.restartSafety(2).at("/blockers/0/effect").asString())
                .isEqualTo("OFFLINE");

        operator.send("PATCH", "/topics/single", "{'replicationFactor':3}").expect(202);
        operator.awaitMoves("topic=single");

        assertThat(operator.partitions("single")).allSatisfy(partition -> {
            assertThat(partition.replicas()).hasSize(3);
            assertThat(partition.minIsr()).isEqualTo(2);
        });
    }

    private void drain() {
        assertRefused(operator.send("DELETE", "/brokers/1"), 409, "still has replicas");

        operator.send("POST", "/brokers/1/drain").expect(202);
        operator.create("meanwhile", "'partitions':4");
        operator.awaitMoves("broker=1");

        JsonNode drained = operator.get("/brokers/1");
        assertThat(drained.get("draining").asBoolean()).isTrue();
        assertThat(drained.get("replicas").asInt()).isZero();
    }

    private void remove() {
        NodeProcess broker = cluster.broker(1);

        assertThat(operator.send("DELETE", "/brokers/1").status()).isEqualTo(204);

        eventually(() -> assertThat(broker.isRunning()).isFalse());
        assertThat(broker.log()).contains("Broker 1 was removed from the cluster");
        assertThat(cluster.brokers()).hasSize(3).doesNotContain(broker);
        assertRefused(operator.send("GET", "/brokers/1"), 404, "[2, 3, 4]");
    }

    private void restart(NodeProcess broker) {
        int id = broker.node().id();
        eventually(() -> assertThat(operator.restartSafety(id).get("blockers")).isEmpty());
        broker.stop();

        JsonNode another = operator.restartSafety(id == 2 ? 3 : 2);
        assertThat(another.get("safe").asBoolean()).isFalse();
        assertThat(another.get("blockerCount").asInt()).isEqualTo(50 + 3 * 4);

        broker.start();
    }

    private void comeBackEmpty() {
        NodeProcess broker = cluster.broker(1);
        assertThatThrownBy(broker::start).hasMessageContaining("was removed from the cluster");

        broker.wipe();
        broker.start();

        eventually(() -> assertThat(operator.get("/brokers/1").get("draining").asBoolean())
                .isFalse());
    }
}
