package io.highwater.systemtests.rest;

import static io.highwater.systemtests.rest.Api.assertProblem;
import static io.highwater.systemtests.rest.GroupApi.column;
import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.systemtests.support.Rest;
import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import io.highwater.testkit.NodeProcess;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Frozen brokers stay frozen to the end of each test, so a call that waited for one would never be answered. */
@HighwaterTest
class GroupOutagesIT {
    private final LocalCluster cluster;
    private final Api api;
    private final GroupApi groups;
    private final String group = Api.newName();
    private final String topic;

    /** Each broker is the only replica of one partition, which has one record that the group has yet to read. */
    GroupOutagesIT(LocalCluster cluster) {
        this.cluster = cluster;
        api = new Api(cluster);
        groups = new GroupApi(api.rest());
        topic = api.topic("'assignments':[[1],[2],[3]]");
        api.write(topic, "", "{'value':'a','partition':0},{'value':'b','partition':1},{'value':'c','partition':2}")
                .expect(200);
        groups.reset(group, "", "{'to':'earliest','topics':['" + topic + "']}").expect(200);
    }

    @Test
    void whenTheCoordinatorFreezesItsSuccessorAnswersAndWhatOnlyItKnewIsNull() {
        int frozen = groups.view(group).get("coordinator").asInt();
        cluster.broker(frozen).freeze();

        eventually(
                () -> assertThat(groups.view(group).get("coordinator").asInt()).isNotEqualTo(frozen));

        JsonNode view = groups.view(group);
        assertThat(column(view.get("offsets"), "committedOffset")).containsExactly("0", "0", "0");
        assertThat(column(view.get("offsets"), "lag")).containsExactlyInAnyOrder("1", "1", "null");
        assertThat(view.get("offsets").get(frozen - 1).get("highWatermark").isNull())
                .isTrue();
        assertThat(view.get("lag").isNull()).isTrue();
        assertProblem(groups.reset(group, "", "{'to':'latest'}"), 503, "No leader", "Nothing was changed");
        assertProblem(api.deleteRecords(topic, frozen - 1, "before=1"), 503, "Nothing was deleted");
        assertThat(groups.committed(group)).containsExactly("0", "0", "0");
        eventually(() -> assertThat(api.rest().get("/actuator/prometheus").body())
                .contains("{group=\"%s\",topic=\"%s\"} NaN".formatted(group, topic)));
    }

    @Test
    @Tag("long")
    void whileNoControllerReplacesAFrozenCoordinatorEveryCallIsStillAnswered() {
        NodeProcess coordinator =
                cluster.broker(groups.view(group).get("coordinator").asInt());
        cluster.controller(1).kill();
        coordinator.freeze();

        Rest rest = api.rest();
        var list = soon(() -> rest.get(GroupApi.GROUPS));
        var meters = soon(() -> rest.get("/actuator/prometheus"));
        List.of(
                        soon(() -> rest.get(GroupApi.path(group))),
                        soon(() -> groups.reset(group, "", "{'to':'latest'}")),
                        soon(() -> rest.delete(GroupApi.path(group))))
                .forEach(answer -> assertProblem(answer.join(), 503, "did not answer in time"));
        assertThat(list.join().expect(200).get("complete").asBoolean()).isFalse();
        assertThat(meters.join().status()).isEqualTo(200);
        eventually(
                () -> assertThat(rest.get("/actuator/prometheus").body()).contains("highwater_group_lag_complete 0.0"));
    }

    private static CompletableFuture<Rest.Response> soon(Supplier<Rest.Response> call) {
        return CompletableFuture.supplyAsync(call, task -> new Thread(task).start());
    }
}
