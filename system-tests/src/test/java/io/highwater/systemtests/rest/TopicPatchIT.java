package io.highwater.systemtests.rest;

import static io.highwater.systemtests.rest.Api.TOPICS;
import static io.highwater.systemtests.rest.Api.assertProblem;
import static io.highwater.systemtests.rest.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.systemtests.support.Rest;
import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

@HighwaterTest
class TopicPatchIT {
    private final Api api;

    TopicPatchIT(LocalCluster cluster) {
        this.api = new Api(cluster);
    }

    private Rest.Response patch(String topic, String body) {
        return api.rest().send("PATCH", TOPICS + "/" + topic, body.replace('\'', '"'));
    }

    @Test
    void partitionsAndSettingsChangeTogetherAndARepeatChangesNothing() {
        String topic = api.topic("'partitions':1,'configs':{'retention.ms':60000,'segment.ms':70000}");
        api.write(topic, "", "{'value':'before'}").expect(200);
        String body = "{'partitions':3,'replicationFactor':3,'configs':{'min.insync.replicas':3,'retention.ms':null}}";

        JsonNode changed = patch(topic, body).expect(200);

        assertThat(changed.get("configs")).isEqualTo(json("{'min.insync.replicas':'3','segment.ms':'70000'}"));
        assertThat(Api.strings(changed.get("partitions"), "minIsr")).containsExactly("3", "3", "3");
        api.write(topic, "", "{'value':'after','partition':2}").expect(200);
        assertThat(api.rest()
                        .get(TOPICS + "/" + topic + "/partitions/2/records")
                        .expect(200)
                        .at("/items/0/value"))
                .isEqualTo(json("'after'"));
        assertThat(patch(topic, body).expect(200).get("partitions")).hasSize(3);
        assertThat(Api.strings(
                        api.rest()
                                .get("/api/v1/events?topic=" + topic)
                                .expect(200)
                                .get("items"),
                        "reason"))
                .containsOnlyOnce("PARTITIONS_ADDED", "MIN_ISR_CHANGED", "SETTINGS_CHANGED");
    }

    @Test
    void newPartitionsGoWhereTheyAreAssigned() {
        String topic = api.topic("'assignments':[[1,2]]");
        assertThat(patch(topic, "{'partitions':2,'assignments':[[3,1]]}")
                        .expect(200)
                        .at("/partitions/1/replicas"))
                .isEqualTo(json("[3,1]"));
    }

    @Test
    void badRequestsChangeNothing() {
        String topic = api.topic("'partitions':2");

        assertProblem(patch(topic, "{'partitions':1,'configs':{'retention.ms':1}}"), 400, "has 2 partitions");
        assertProblem(patch(topic, "{'partitions':3,'configs':{'retention.ms':'soon'}}"), 400, "retention.ms");
        assertProblem(patch(topic, "{'partitions':3,'replicationFactor':0}"), 400, "at least 1");
        assertProblem(patch(topic, "{'configs':{'retention.millis':null}}"), 400, "retention.millis");
        assertProblem(patch(topic, "{'configs':{'cleanup.policy':['compact']}}"), 400, "compact,delete");
        assertProblem(patch(topic, "{'assignments':[[1,2,3]]}"), 400, "Give partitions too");
        assertProblem(patch(topic, "{'partitions':3,'assignments':[[1,2,null]]}"), 400, "null");
        assertProblem(patch(topic, "{'name':'other'}"), 400, "Unknown field 'name'");
        assertProblem(patch(topic + "-missing", "{}"), 404, topic);

        JsonNode same = patch(topic, "{}").expect(200);
        assertThat(same.get("partitions")).hasSize(2);
        assertThat(same.get("configs")).isEmpty();
        assertThat(same.get("internal").asBoolean()).isFalse();
    }

    @Test
    void anInternalTopicIsMarkedAndProtected() {
        String name = "__transaction_state";
        assertThat(api.post(TOPICS, "{'name':'" + name + "'}").status()).isIn(201, 409);

        JsonNode topic = api.rest().get(TOPICS + "/" + name).expect(200);
        assertThat(topic.get("internal").asBoolean()).isTrue();
        assertThat(topic.at("/defaults/cleanup.policy").asString()).isEqualTo("compact");
        assertProblem(api.write(name, "", "{'key':'k','value':'v'}"), 400, "internal");
        assertProblem(patch(name, "{'partitions':51}"), 400, "internal");
        assertProblem(patch(name, "{'configs':{'cleanup.policy':'delete'}}"), 400, "cleanup.policy");
        assertProblem(api.rest().delete(TOPICS + "/" + name), 400, "internal");
    }
}
