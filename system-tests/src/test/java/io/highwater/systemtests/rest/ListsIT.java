package io.highwater.systemtests.rest;

import static io.highwater.systemtests.rest.Api.assertProblem;
import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

@HighwaterTest
class ListsIT {
    private final LocalCluster cluster;
    private final Api api;
    private final String name = Api.newName();

    ListsIT(LocalCluster cluster) {
        this.cluster = cluster;
        api = new Api(cluster);
        api.create(name + "-a", "'assignments':[[1,2],[2,3],[3,1]]").expect(201);
        api.create(name + "-b", "'assignments':[[1]]").expect(201);
    }

    @Test
    void topicsAndPartitionsArePagedAndFiltered() {
        JsonNode page = get("/topics?partitions=false&limit=1&q=" + name.toUpperCase(Locale.ROOT));
        assertThat(page.get("total").asInt()).isEqualTo(2);
        assertThat(page.at("/items/0/partitionCount").asInt()).isEqualTo(3);
        assertThat(page.at("/items/0").has("partitions")).isFalse();
        assertThat(all("/topics?q=" + name, "name")).containsExactly(name + "-a", name + "-b");
        assertThat(all("/topics?internal=true&q=" + name, "name")).isEmpty();

        String partitions = "/topics/" + name + "-a/partitions?";
        assertThat(all(partitions, "partition")).containsExactly("0", "1", "2");
        assertThat(all(partitions + "broker=2", "partition")).containsExactly("0", "1");
        assertThat(all(partitions + "leader=2&health=healthy", "highWatermark")).containsExactly("0");
        JsonNode across = get("/partitions?leader=1&limit=2&after=" + name + ":0");
        assertThat(Api.strings(across.get("items"), "topic")).containsExactly(name + "-a", name + "-b");

        assertProblem(api.rest().get("/api/v1/partitions?health=sick"), 400, "health", "underMinIsr", "sick");
        assertProblem(api.rest().get("/api/v1/topics?internal"), 400, "internal", "true");
        assertProblem(api.rest().get("/api/v1/partitions?after=7"), 400, "nextAfter");
        assertProblem(api.rest().get("/api/v1/partitions?topic=" + name), 404, name);
    }

    @Test
    void brokersEventsAndGroupsArePagedAndFiltered() {
        assertThat(all("/brokers?state=ACTIVE", "id")).containsExactly("1", "2", "3");
        assertThat(all("/brokers?rack=none", "id")).isEmpty();
        assertThat(Api.strings(get("/events?broker=2").get("items"), "broker")).containsOnly("2");
        assertThat(Api.strings(get("/events?reason=TOPIC_CREATED").get("items"), "reason"))
                .containsOnly("TOPIC_CREATED");
        assertProblem(api.rest().get("/api/v1/events?reason=why"), 400, "BROKER_DOWN");

        api.write(name + "-a", "", "{'value':'v','partition':0}").expect(200);
        GroupApi groups = new GroupApi(api.rest());
        for (String group : List.of(name + "-x", name + "-y")) {
            groups.reset(group, "", "{'to':'earliest','topics':['%s-a','%1$s-b']}".formatted(name))
                    .expect(200);
        }
        assertThat(all("/groups?state=EMPTY&q=" + name, "groupId")).containsExactly(name + "-x", name + "-y");
        assertThat(all("/groups?state=STABLE&q=" + name, "groupId")).isEmpty();
        JsonNode group = get("/groups/%s-x?limit=1&after=%1$s-a:0&topic=%1$s-a".formatted(name));
        assertThat(Api.strings(group.get("offsets"), "partition")).containsExactly("1");
        assertThat(group.get("total").asInt()).isEqualTo(3);
        assertThat(group.get("lag").asInt()).as("of the whole group").isEqualTo(1);
    }

    @Test
    void trafficCountsWhatWasWrittenAndRead() {
        JsonNode before = get("/traffic").at("/items/0");
        api.write(name + "-b", "", "{'value':'" + "x".repeat(5000) + "'},{'value':'y'}")
                .expect(200);
        api.values(name + "-b", "");

        JsonNode after = get("/traffic").at("/items/0");
        Map.of("recordsIn", 2, "recordsOut", 2, "bytesIn", 5001, "bytesOut", 5001)
                .forEach((counter, least) -> assertThat(after.get(counter).asLong()
                                - before.get(counter).asLong())
                        .as(counter)
                        .isGreaterThanOrEqualTo(least));
    }

    @Test
    void troubleIsFoundByItsKind() {
        api.create(name + "-c", "'assignments':[[3]]").expect(201);
        cluster.broker(3).kill();

        eventually(() -> assertThat(all("/brokers?state=FENCED", "id")).containsExactly("3"));
        String partitions = "/partitions?topic=" + name + "-a&health=";
        assertThat(all(partitions + "healthy", "partition")).containsExactly("0");
        assertThat(all(partitions + "underReplicated", "partition")).containsExactly("1", "2");
        assertThat(all(partitions + "offline", "partition")).isEmpty();
        assertThat(all("/topics?health=offline&q=" + name, "offlinePartitions")).containsExactly("1");
        assertThat(all("/topics?health=healthy&q=" + name, "name")).containsExactly(name + "-b");
        assertThat(get("/traffic").at("/items/2/bytesIn").isNull()).isTrue();
        assertThat(get("/transactions").get("complete").asBoolean()).isFalse();
    }

    /** Without a controller the leader stays frozen and is never replaced. */
    @Test
    @Tag("long")
    void aFollowerServesTheRecordsOfAFrozenLeaderButCannotSayThatThereAreNoMore() {
        api.write(name + "-a", "", "{'value':'a','partition':0}").expect(200);
        api.write(name + "-a", "", "{'value':'b','partition':0}").expect(200);
        cluster.controller(1).kill();
        cluster.broker(1).freeze();

        assertThat(api.values(name + "-a", "limit=1")).containsExactly("a");
        assertProblem(api.read(name + "-a", "offset=2"), 503, "broker 1 does not answer");
        assertProblem(api.read(name + "-b", ""), 503, "broker 1 does not answer");
        assertThat(get("/traffic").get("complete").asBoolean()).isFalse();
    }

    private JsonNode get(String path) {
        return api.rest().get("/api/v1" + path).expect(200);
    }

    /** A field of every item, read one item to a page. */
    private List<String> all(String path, String field) {
        List<String> values = new ArrayList<>();
        JsonNode page = get(path + "&limit=1");
        values.addAll(Api.strings(page.get("items"), field));
        while (!page.get("nextAfter").isNull()) {
            page = get(path + "&limit=1&after="
                    + GroupApi.encode(page.get("nextAfter").asString()));
            values.addAll(Api.strings(page.get("items"), field));
        }
        assertThat(values).hasSize(page.get("total").asInt());
        return values;
    }
}
