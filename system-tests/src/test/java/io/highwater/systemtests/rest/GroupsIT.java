package io.highwater.systemtests.rest;

import static io.highwater.systemtests.rest.Api.assertProblem;
import static io.highwater.systemtests.rest.Api.json;
import static io.highwater.systemtests.rest.GroupApi.GROUPS;
import static io.highwater.systemtests.rest.GroupApi.column;
import static io.highwater.systemtests.rest.GroupApi.path;
import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.systemtests.support.KafkaClients;
import io.highwater.systemtests.support.Rest;
import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

@HighwaterTest
class GroupsIT {
    private final KafkaClients kafka;
    private final Rest rest;
    private final Api api;
    private final GroupApi groups;
    private final String group = Api.newName();
    private final String topic;

    /** Partition 0 gets three records, and partition 1 none. */
    GroupsIT(LocalCluster cluster) {
        kafka = KafkaClients.of(cluster);
        rest = Rest.of(cluster);
        api = new Api(rest);
        groups = new GroupApi(rest);
        topic = api.topic("'partitions':2");
        api.write(topic, "", "{'value':'a','partition':0},{'value':'b','partition':0},{'value':'c','partition':0}")
                .expect(200);
    }

    @ParameterizedTest
    @ValueSource(strings = {"classic", "consumer"})
    void aGroupShowsItsMembersAndLagAndCannotBeChangedUntilTheyLeave(String protocol) {
        try (var consumer = kafka.consumer(Map.of(
                "group.id", group, "group.protocol", protocol, "client.id", "till", "enable.auto.commit", false))) {
            consumer.subscribe(List.of(topic));
            eventually(() -> {
                consumer.poll(Duration.ofMillis(50));
                assertThat(consumer.assignment()).hasSize(2);
                assertThat(groups.view(group).get("state").asString()).isEqualTo("STABLE");
            });
            consumer.commitSync(Map.of(new TopicPartition(topic, 0), new OffsetAndMetadata(1)));

            JsonNode view = groups.view(group);
            assertThat(view.get("protocol").asString()).isEqualTo(protocol);
            assertThat(view.get("lag").asInt()).isEqualTo(2);
            assertThat(Api.strings(view.get("members"), "clientId")).containsExactly("till");
            assertThat(column(view.at("/members/0/assignment"), "partition")).containsExactly("0", "1");
            assertThat(view.get("offsets")).isEqualTo(json("""
                    [{'topic':'%1$s','partition':0,'committedOffset':1,'highWatermark':3,'lastStableOffset':3,
                      'lag':2,'heldBack':0},
                     {'topic':'%1$s','partition':1,'committedOffset':null,'highWatermark':0,'lastStableOffset':0,
                      'lag':null,'heldBack':null}]
                    """.formatted(topic)));

            assertProblem(groups.reset(group, "", "{'to':'latest'}"), 409, group, "has members");
            assertProblem(groups.reset(group, "dryRun=true", "{'to':'latest'}"), 409, "has members");
            assertProblem(rest.delete(path(group)), 409, "has members");
        }
        assertThat(groups.committed(group)).containsExactly("1");

        rest.delete(path(group)).expect(204);
        assertProblem(rest.get(path(group)), 404, "no group", group);
        assertProblem(rest.delete(path(group)), 404, "no group");
    }

    @Test
    void offsetsMoveToEitherEndOrToGivenOnesAndAConsumerGoesOnFromThere() {
        JsonNode created = groups.reset(group, "", "{'to':'latest','topics':['" + topic + "']}")
                .expect(200);
        assertThat(column(created.get("items"), "previousOffset")).containsExactly("null", "null");
        assertThat(groups.committed(group)).containsExactly("3", "0");

        JsonNode plan = groups.reset(group, "dryRun=true", "{'to':'earliest'}").expect(200);
        assertThat(plan.at("/items/0"))
                .isEqualTo(json("{'topic':'" + topic + "','partition':0,'previousOffset':3,'offset':0}"));
        assertThat(groups.committed(group)).containsExactly("3", "0");
        groups.reset(group, "", "{'to':'earliest'}").expect(200);
        assertThat(groups.committed(group)).containsExactly("0", "0");

        groups.commit(group, topic, 0, 2).expect(200);
        try (var consumer = kafka.consumer(Map.of("group.id", group))) {
            consumer.assign(List.of(new TopicPartition(topic, 0)));
            assertThat(consumer.position(new TopicPartition(topic, 0))).isEqualTo(2);
        }
    }

    @Test
    void aTimeMovesToTheFirstRecordFromThenOnOrElseToTheEnd() {
        String dated = api.topic("'partitions':1,'configs':{'retention.ms':-1}");
        try (var producer = kafka.producer(Map.of())) {
            for (String time : List.of("2020-01-01T09:00:00Z", "2020-01-01T10:00:00Z")) {
                producer.send(new ProducerRecord<>(dated, 0, Instant.parse(time).toEpochMilli(), null, new byte[1]));
            }
        }
        Map.of(
                        "1969-12-31T23:59:59.999Z", "0",
                        "2020-01-01T10:00:00+01:00", "0",
                        "2020-01-01T09:00:00.001Z", "1",
                        "2020-01-02T00:00Z", "2")
                .forEach((time, offset) -> {
                    groups.reset(group, "", "{'to':'" + time + "','topics':['" + dated + "']}")
                            .expect(200);
                    assertThat(groups.committed(group)).as(time).containsExactly(offset);
                });
    }

    @Test
    void aBadResetNamesItsCauseAndChangesNothing() {
        groups.commit(group, topic, 0, 1).expect(200);
        String valid = "{'topic':'" + topic + "','partition':0,'offset':2}";
        Map.of(
                        "{}",
                        "either to",
                        "{'to':'latest','offsets':[" + valid + "]}",
                        "either to",
                        "{'to':'2020-01-01T09:00:00'}",
                        "with its zone",
                        "{'to':'latest','topics':[]}",
                        "topics must list",
                        "{'to':'latest','dryRun':true}",
                        "Unknown field 'dryRun'",
                        "{'offsets':[]}",
                        "offsets is empty",
                        "{'offsets':[" + valid + ",null]}",
                        "offsets[1] is incomplete",
                        "{'offsets':[" + valid + "," + valid + "]}",
                        "repeats partition 0",
                        "{'offsets':[{'offset':'2'}]}",
                        "offsets[0].offset must be a whole number",
                        "{'offsets':[" + valid + ",{'topic':'" + topic + "','partition':1,'offset':9}]}",
                        "from 0 to 0")
                .forEach((body, cause) -> assertProblem(groups.reset(group, "", body), 400, cause));
        assertProblem(groups.reset(group, "dryRun", "{'to':'latest'}"), 400, "dryRun=true");
        assertProblem(groups.reset(group, "", "{'to':'latest','topics':['" + topic + "','gone']}"), 404, "'gone'");
        assertProblem(groups.commit(group, topic, 2, 0), 404, "no partition 2");
        assertProblem(groups.commit(group, topic, 0, -1), 400, "from 0 to 3");
        assertProblem(groups.reset("no-" + group, "", "{'to':'latest'}"), 404, "no group");

        assertThat(groups.committed(group)).containsExactly("1");
    }

    @Test
    void anyTextIsAnIdInPathsPagesAndMeters() {
        List<String> ids = Stream.of(
                        "/a/offsets", "/../b", ".json", "\\c", "%2F", "%", ";d", " +?#&=", "é😀", "\"}\n<e>")
                .map(end -> group + end)
                .sorted()
                .toList();
        ids.forEach(id -> groups.commit(id, topic, 0, 1).expect(200));

        List<JsonNode> listed = groups.list(group, 3);
        assertThat(listed).map(item -> item.get("groupId").asString()).isEqualTo(ids);
        assertThat(listed).allMatch(item -> item.get("lag").asInt() == 2);
        eventually(() -> assertThat(rest.get("/actuator/prometheus").body())
                .contains(
                        "highwater_group_lag_records{group=\"%s\\\"}\\n<e>\",topic=\"%s\"} 2.0".formatted(group, topic))
                .contains("highwater_group_lag_complete 1.0"));

        for (String id : ids) {
            assertThat(groups.view(id).get("groupId").asString()).isEqualTo(id);
            rest.delete(path(id)).expect(204);
        }
        assertThat(groups.list(group, 3)).isEmpty();
        eventually(() -> assertThat(rest.get("/actuator/prometheus").body()).doesNotContain(group));
    }

    @ParameterizedTest
    @ValueSource(strings = {"..", "a\0b"})
    void anIdThatNoPathCanHoldGoesInTheQuery(String id) {
        String query = "id=" + GroupApi.encode(id);
        groups.reset("-", query, "{'to':'latest','topics':['" + topic + "']}").expect(200);

        assertThat(rest.get(GROUPS + "/-?" + query).expect(200).get("groupId").asString())
                .isEqualTo(id);
        assertProblem(rest.delete(path(group) + "?" + query), 400, "named twice");
        rest.delete(GROUPS + "/-?" + query).expect(204);
    }
}
