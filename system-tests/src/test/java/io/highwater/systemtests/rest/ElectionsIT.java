package io.highwater.systemtests.rest;

import static io.highwater.systemtests.rest.Api.TOPICS;
import static io.highwater.systemtests.rest.Api.assertProblem;
import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import java.net.http.HttpRequest;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

@HighwaterTest
class ElectionsIT {
    private final LocalCluster cluster;
    private final Api api;

    ElectionsIT(LocalCluster cluster) {
        this.cluster = cluster;
        this.api = new Api(cluster);
    }

    @Test
    void leadershipGoesWhereItIsSentAndBackAndTheEventsTellOfIt() {
        String topic = api.topic("'assignments':[[1,2,3]]");
        api.write(topic, "acks=1", "{'value':'kept'}").expect(200);

        JsonNode moved = api.post(election(topic), "{'broker':2}").expect(200);
        JsonNode back = api.rest().send(withoutBody(topic)).expect(200);

        assertThat(moved.get("leader").asInt()).isEqualTo(2);
        assertThat(moved.get("preferredLeader").asInt()).isEqualTo(2);
        assertThat(back.get("leader").asInt()).isEqualTo(1);
        eventually(() -> assertThat(api.values(topic, "")).containsExactly("kept"));
        JsonNode all = events("topic=" + topic).get("items");
        assertThat(Api.strings(all, "reason")).contains("ELECTION_REQUESTED").endsWith("TOPIC_CREATED");
        assertThat(all.valueStream().map(event -> event.get("leader").asInt(0))).containsSubsequence(1, 2);

        JsonNode first =
                events("limit=1&topic=" + topic + "&before=" + (all.at("/0/id").asLong() + 1));
        JsonNode others = events("topic=" + topic + "&before=" + first.get("nextBefore"));
        assertThat(others.get("items"))
                .containsExactlyElementsOf(all.valueStream().skip(1).toList());
        assertThat(others.get("nextBefore").isNull()).isTrue();
    }

    @Test
    void aReplicaThatLacksRecordsLeadsOnlyIfTheLossIsAccepted() {
        String topic = api.topic("'assignments':[[1,2]]");
        api.write(topic, "", "{'value':'on both'}").expect(200);
        cluster.broker(2).kill();
        api.write(topic, "", "{'value':'on 1 alone'}").expect(200);
        cluster.broker(1).kill();
        cluster.broker(2).launch();
        eventually(() -> assertThat(api.partition(topic, 0)
                        .at("/replicaStates/1/outOfSyncReason")
                        .asString())
                .isEqualTo("NO_LEADER"));

        assertProblem(api.post(election(topic), "{'broker':2}"), 409, "unclean");
        JsonNode elected = api.post(election(topic), "{'unclean':true}").expect(200);

        assertThat(elected.get("leader").asInt()).isEqualTo(2);
        assertThat(elected.at("/lastChange/reason").asString()).isEqualTo("UNCLEAN_ELECTION");
        assertThat(elected.at("/lastChange/timeMillis"))
                .isEqualTo(events("topic=" + topic).at("/items/0/timeMillis"));
        assertThat(api.values(topic, "")).containsExactly("on both");
    }

    @Test
    void badRequestsChangeNothing() {
        String topic = api.topic("'assignments':[[1,2]]");

        assertProblem(api.post(election(topic), "{'unclean':'yes'}"), 400, "unclean must be true or false");
        assertProblem(api.post(election(topic), "{'unclean':1}"), 400, "unclean must be true or false");
        assertProblem(api.post(election(topic), "{'leader':2}"), 400, "Unknown field 'leader'");
        assertProblem(api.post(election(topic), "{'broker':3}"), 400, "3");
        assertProblem(
                api.rest().send(withoutBody(topic).header("Origin", "http://localhost:1")), 403, "another origin");
        assertProblem(api.rest().get("/api/v1/events?partition=0"), 400, "topic");
        assertProblem(api.rest().get("/api/v1/events?limit=0"), 400, "limit");

        assertThat(api.partition(topic, 0).get("preferredLeader").asInt()).isEqualTo(1);
    }

    private static String election(String topic) {
        return TOPICS + "/" + topic + "/partitions/0/election";
    }

    private HttpRequest.Builder withoutBody(String topic) {
        return api.rest().request(election(topic)).POST(HttpRequest.BodyPublishers.noBody());
    }

    private JsonNode events(String query) {
        return api.rest().get("/api/v1/events?" + query).expect(200);
    }
}
