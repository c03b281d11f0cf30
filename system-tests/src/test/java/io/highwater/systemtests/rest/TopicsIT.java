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
import io.highwater.testkit.NodeProcess;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

@HighwaterTest
class TopicsIT {
    private final LocalCluster cluster;
    private final Api api;
    private final String name = Api.newName();

    TopicsIT(LocalCluster cluster) {
        this.cluster = cluster;
        this.api = new Api(cluster);
    }

    @Test
    void aCreatedTopicIsServedAtOnceAndADeletedOneIsGoneAtOnce() throws Exception {
        Rest.Response created = api.create(
                name,
                "'partitions':6,'replicationFactor':3,'configs':{'max.message.bytes':60000,'unclean.leader.election.enable':false}");
        created.expect(201);
        String location = created.headers().firstValue("Location").orElseThrow();

        JsonNode topic = api.rest().get(location).expect(200);
        assertThat(topic.get("replicationFactor").asInt()).isEqualTo(3);
        assertThat(topic.get("configs"))
                .isEqualTo(json("{'max.message.bytes':'60000','unclean.leader.election.enable':'false'}"));
        assertThat(topic.get("partitions")).hasSize(6).allSatisfy(partition -> {
            assertThat(partition.get("isr")).hasSize(3);
            assertThat(partition.get("highWatermark")).isEqualTo(json("0"));
        });
        assertProblem(api.create(name, "'partitions':1"), 409, name);

        assertThat(api.rest().delete(location).status()).isEqualTo(204);
        assertProblem(api.rest().get(location), 404, name);
        assertProblem(api.rest().delete(location), 404, name);
        try (Admin admin = KafkaClients.of(cluster).admin()) {
            assertThat(admin.listTopics().names().get()).doesNotContain(name);
        }
    }

    @Test
    void aFactorAboveTheNumberOfBrokersNamesBothNumbers() {
        assertProblem(api.create(name, "'replicationFactor':4"), 400, "4", "3");
    }

    @Test
    void replicasGoWhereTheyAreAssignedAndEveryServiceShowsThem() {
        api.create(name, "'assignments':[[3,1],[2,3]]").expect(201);
        api.write(name, "", "{'value':'a','partition':0}").expect(200);

        eventually(() -> assertThat(api.partition(name, 0)).isEqualTo(json("""
                {'topic':'%s','partition':0,'leader':3,'leaderEpoch':0,'replicas':[3,1],'isr':[3,1],'osr':[],'elr':[],
                 'preferredLeader':3,'lastChange':null,'lsoHeldBy':null,
                 'minIsr':1,'highWatermark':1,'lastStableOffset':1,'lowWatermark':0,'replicaStates':[
                  {'broker':3,'logStartOffset':0,'logEndOffset':1,'lagRecords':0,'lagMillis':0,'outOfSyncReason':null},
                  {'broker':1,'logStartOffset':0,'logEndOffset':1,'lagRecords':0,'lagMillis':0,'outOfSyncReason':null}]}
                """.formatted(name))));
        eventually(() -> {
            assertThat(isr(cluster.broker(1))).containsExactly(api.partition(name, 0));
            assertThat(isr(cluster.controller(1))).containsExactly(api.partition(name, 0), api.partition(name, 1));
            assertThat(isr(cluster.admin())).containsExactly(api.partition(name, 0), api.partition(name, 1));
        });
    }

    @Test
    void pagesListEachTopicOnceInOrder() {
        Stream.of("c", "a", "b")
                .forEach(suffix -> api.create(name + suffix, "'partitions':1").expect(201));

        JsonNode first = api.rest().get(TOPICS + "?limit=2&after=" + name).expect(200);
        JsonNode second = api.rest()
                .get(TOPICS + "?limit=1&after=" + first.get("nextAfter").asString())
                .expect(200);

        assertThat(Api.strings(first.get("items"), "name")).containsExactly(name + "a", name + "b");
        assertThat(Api.strings(second.get("items"), "name")).containsExactly(name + "c");
        assertThat(api.rest()
                        .get(TOPICS + "?limit=10000")
                        .expect(200)
                        .get("nextAfter")
                        .isNull())
                .isTrue();
    }

    @Test
    void brokersAndHealthAreShown() {
        JsonNode brokers = api.rest().get("/api/v1/brokers").expect(200).get("items");
        JsonNode listener = api.rest().get("/api/v1/brokers/2").expect(200).at("/listeners/client");

        assertThat(Api.strings(brokers, "id")).containsExactly("1", "2", "3");
        assertThat(listener.get("host").asString() + ":" + listener.get("port"))
                .isEqualTo(cluster.broker(2).kafkaAddress());
        assertThat(api.rest()
                        .get("/api/v1/cluster")
                        .expect(200)
                        .get("activeController")
                        .asInt())
                .isEqualTo(1);
        assertProblem(api.rest().get("/api/v1/brokers/9"), 404, "9", "[1, 2, 3]");
    }

    private JsonNode isr(NodeProcess node) {
        return new Rest(node.httpUri()).get("/actuator/isr/" + name).expect(200).get("partitions");
    }
}
