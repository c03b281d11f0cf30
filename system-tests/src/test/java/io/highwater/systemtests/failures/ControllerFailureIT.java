package io.highwater.systemtests.failures;

import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.systemtests.support.IsrWatch;
import io.highwater.systemtests.support.KafkaClients;
import io.highwater.systemtests.support.Rest;
import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import io.highwater.testkit.NodeProcess;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@HighwaterTest(controllers = 3, shared = false)
@Tag("long")
class ControllerFailureIT {
    @Test
    void recordsFlowWhileTheActiveControllerAndThenAllOfThemAreLost(LocalCluster cluster) throws Exception {
        Rest rest = Rest.of(cluster);
        KafkaClients clients = KafkaClients.of(cluster);
        String topic = rest.createTopic("before", 3);
        try (Load load = new Load(clients, topic, Map.of())) {
            load.awaitProgress();

            int active = activeController(rest);
            cluster.controller(active).kill();
            eventually(() -> assertThat(activeController(rest)).isPositive().isNotEqualTo(active));
            String createdMeanwhile = rest.createTopic("meanwhile", 1);
            load.awaitProgress();

            cluster.controllers().forEach(NodeProcess::kill);
            Rest.Response refused = rest.post("/api/v1/topics", "{\"name\":\"never\"}");
            refused.expect(503);
            assertThat(refused.headers().firstValue("Retry-After")).isPresent();
            load.awaitProgress();
            load.finish();
            load.assertNoWriteFailed();
            load.assertNothingLostOrDoubled();
            rest.post("/api/v1/topics/" + createdMeanwhile + "/records", "{\"records\":[{\"value\":\"new producer\"}]}")
                    .expect(200);

            cluster.up();
            assertThat(clients.readAll(createdMeanwhile)).hasSize(1);
            rest.get("/api/v1/topics/never").expect(404);
            IsrWatch.of(cluster, rest.createTopic("after", 1)).awaitIsr(List.of(1, 2, 3));
        }
    }

    @Test
    void aControllerThatLostItsDiskRejoinsAndThenCountsTowardsTheMajority(LocalCluster cluster) {
        Rest rest = Rest.of(cluster);
        String topic = rest.createTopic("remembered", 1);
        int emptied = activeController(rest);
        cluster.controller(emptied).kill();
        cluster.controller(emptied).wipe();

        cluster.controller(emptied).start();
        IsrWatch onEmptied = new IsrWatch(new Rest(cluster.controller(emptied).httpUri()), topic);
        onEmptied.awaitIsr(List.of(1, 2, 3));

        cluster.controller(emptied % 3 + 1).kill();
        eventually(() -> rest.createTopic("two-of-three", 1));
        rest.get("/api/v1/topics/" + topic).expect(200);
    }

    private static int activeController(Rest rest) {
        return rest.get("/api/v1/cluster").expect(200).path("activeController").asInt(0);
    }
}
