package io.highwater.systemtests.operations;

import static io.highwater.systemtests.operations.Operator.assertRefused;
import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.systemtests.failures.Load;
import io.highwater.systemtests.support.IsrWatch;
import io.highwater.systemtests.support.KafkaClients;
import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import tools.jackson.databind.JsonNode;

@HighwaterTest(brokers = 4, shared = false)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("load")
class MoveCrashIT {
    private final LocalCluster cluster;
    private final Operator operator;

    MoveCrashIT(LocalCluster cluster) {
        this.cluster = cluster;
        this.operator = new Operator(cluster);
    }

    @Test
    @Order(1)
    void aMoveSurvivesTheDeathOfItsSourceItsTargetAndTheController() throws Exception {
        operator.create("moved", "'assignments':[[1,2,3]]");
        try (Load load = new Load(KafkaClients.of(cluster), "moved", Map.of("linger.ms", 5))) {
            eventually(() -> {
                JsonNode plan = operator.send("PUT", "/reassignments/moved/0?dryRun=true", "{'replicas':[4,2,3]}")
                        .expect(200);
                assertThat(plan.get("bytes").asLong()).isGreaterThan(5_000_000);
            });
            // So slow that it cannot finish before the limit is raised.
            operator.send("PUT", "/reassignments/moved/0?bytesPerSecond=20000", "{'replicas':[4,2,3]}")
                    .expect(202);
            awaitCopying();

            cluster.broker(1).kill();
            awaitCopying();
            load.awaitProgress();

            cluster.broker(4).kill();
            awaitState("STALLED");
            assertThat(move().get("reason").asString()).contains("Broker 4 is down");
            assertThat(move().get("estimatedSeconds").isNull()).isTrue();

            cluster.controller(1).kill();
            load.awaitProgress();
            operator.send("GET", "/brokers/1/restart-safety").expect(503);

            cluster.up();
            awaitCopying();
            assertThat(move().get("limitBytesPerSecond").asLong()).isEqualTo(20_000);
            operator.send("PATCH", "/reassignments", "{'bytesPerSecond':50000000}")
                    .expect(200);
            operator.awaitMoves("");
            IsrWatch.of(cluster, "moved").awaitIsr(List.of(2, 3, 4));
            eventually(() ->
                    assertThat(operator.partitions("moved").get(0).leader()).isEqualTo(4));

            load.finish();
            load.assertNoWriteFailed();
            load.assertNothingLostOrDoubled();
        }
    }

    @Test
    @Order(2)
    void aDeadBrokerIsDrainedAndRemovedAndDoesNotComeBack() {
        operator.create("kept", "'assignments':[[2,3]]");
        operator.create("lost", "'assignments':[[2]]");
        operator.fill("kept", 10);
        operator.fill("lost", 1);
        cluster.broker(2).kill();

        operator.send("POST", "/brokers/2/drain").expect(202);
        operator.awaitMoves("topic=kept");
        eventually(() -> assertThat(operator.moves("lost").at("/items/0/reason").asString())
                .contains("no leader"));
        assertThat(operator.moves("lost").at("/progress/bytesTotal").isNull()).isTrue();
        assertRefused(operator.send("DELETE", "/brokers/2"), 409, "still has replicas");

        operator.send("POST", "/topics/lost/partitions/0/election", "{'unclean':true}")
                .expect(200);
        operator.awaitMoves("");
        assertThat(operator.send("DELETE", "/brokers/2").status()).isEqualTo(204);

        cluster.up();
        assertThat(cluster.broker(2).isRemoved()).isTrue();
        assertThat(operator.get("/cluster").get("brokers").asInt()).isEqualTo(3);
        assertThat(KafkaClients.of(cluster).readAll("kept")).hasSize(10);
    }

    private void awaitCopying() {
        eventually(() -> {
            JsonNode move = move();
            assertThat(move.path("state").asString("")).as("%s", move).isEqualTo("COPYING");
            assertThat(move.get("bytesCopied").asLong()).isPositive();
        });
    }

    private void awaitState(String state) {
        eventually(() -> assertThat(move().path("state").asString("")).isEqualTo(state));
    }

    private JsonNode move() {
        return operator.moves("moved").at("/items/0");
    }
}
