package io.highwater.systemtests.rest;

import static io.highwater.systemtests.rest.Api.assertProblem;
import static io.highwater.systemtests.rest.GroupApi.column;
import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.highwater.systemtests.support.KafkaClients;
import io.highwater.systemtests.support.Rest;
import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

@HighwaterTest
class OpenTransactionsIT {
    private static final String TRANSACTIONS = "/api/v1/transactions";

    private final LocalCluster cluster;
    private final Api api;
    private final String id = "eu/" + Api.newName();
    private final String topic;

    OpenTransactionsIT(LocalCluster cluster) {
        this.cluster = cluster;
        api = new Api(cluster);
        topic = api.topic("'assignments':[[1,2],[2,3]]");
    }

    @Test
    void anOpenTransactionIsShownWhereverItHoldsReadersBackUntilItIsAborted() {
        api.write(topic, "", "{'value':'before','partition':0}").expect(200);
        GroupApi groups = new GroupApi(api.rest());
        groups.commit(id, topic, 0, 0).expect(200);
        long beganMillis = System.currentTimeMillis();
        try (var first = producer(id);
                var second = producer(id + "-2")) {
            write(first, 0, "first");
            write(first, 1, "first");
            write(second, 0, "second");

            JsonNode view = api.partition(topic, 0);
            assertThat(view.get("lastStableOffset").asInt()).isEqualTo(1);
            assertThat(view.get("highWatermark").asInt()).isEqualTo(3);
            assertThat(view.at("/lsoHeldBy/transactionalId").asString()).isEqualTo(id);
            assertThat(view.at("/lsoHeldBy/firstOffset").asInt()).isEqualTo(1);
            assertThat(view.at("/lsoHeldBy/sinceMillis").asLong()).isBetween(beganMillis, System.currentTimeMillis());
            assertThat(Rest.of(cluster).get("/actuator/isr/" + topic).json().at("/partitions/0/lsoHeldBy"))
                    .isEqualTo(view.get("lsoHeldBy"));
            assertThat(groups.view(id).at("/offsets/0/heldBack").asInt()).isEqualTo(2);
            assertThat(meter(1, "highwater_lso_lag_max_records")).isGreaterThanOrEqualTo(2);
            assertThat(meter(1, "highwater_lso_stuck_max_seconds")).isPositive();

            JsonNode page = list("limit=1");
            assertThat(page.get("total").asInt()).isEqualTo(2);
            assertThat(page.get("complete").asBoolean()).isTrue();
            assertThat(page.at("/items/0/producerId")).isEqualTo(view.at("/lsoHeldBy/producerId"));
            assertThat(column(page.at("/items/0/partitions"), "firstOffset")).containsExactly("1", "0");
            assertThat(column(page.at("/items/0/partitions"), "holdsLso")).containsExactly("true", "true");
            JsonNode next = list("after=" + page.get("nextAfter").asString()).get("items");
            assertThat(Api.strings(next, "transactionalId")).containsExactly(id + "-2");
            assertThat(column(next.at("/0/partitions"), "holdsLso")).containsExactly("false");
            assertThat(list("partition=1").get("items")).hasSize(1);
            assertThat(list("q=" + id + "-2").get("items")).hasSize(1);
            assertThat(list("minAgeMs=600000").get("items")).isEmpty();
            assertThat(list("state=hanging").get("items")).isEmpty();

            int coordinator = page.at("/items/0/coordinator").asInt();
            String fenced = "highwater_transactions_total{outcome=\"fenced\"}";
            double fencedBefore = meter(coordinator, fenced);
            assertThat(meter(coordinator, "highwater_transactions_oldest_seconds"))
                    .isPositive();
            assertProblem(abort("'topic':'" + topic + "','partition':0,'firstOffset':1"), 409, "does not hang", id);
            assertProblem(abort("'transactionalId':'" + id + "','partition':0"), 400, "either");
            abort("'transactionalId':'" + id + "'").expect(204);

            assertThat(api.partition(topic, 0).at("/lsoHeldBy/transactionalId").asString())
                    .isEqualTo(id + "-2");
            assertThat(meter(coordinator, fenced)).isEqualTo(fencedBefore + 1);
            assertProblem(abort("'transactionalId':'" + id + "'"), 404, "no open transaction");
            assertThatThrownBy(first::commitTransaction).isInstanceOf(ProducerFencedException.class);
            second.commitTransaction();
        }

        eventually(() -> assertThat(api.values(topic, "")).containsExactly("before", "second"));
        assertThat(api.partition(topic, 0).get("lsoHeldBy").isNull()).isTrue();
        groups.commit(id, topic, 0, 3).expect(200);
        assertThat(groups.view(id).get("lag").asInt())
                .as("with only two markers left")
                .isZero();
    }

    @Test
    void aLongPollWaitsThroughAnAbortAndEndsWithTheCommit() throws Exception {
        try (var producer = producer(id)) {
            var poll = CompletableFuture.supplyAsync(
                    () -> api.read(topic, "offset=0&waitMs=25000").expect(200));
            write(producer, 0, "aborted");
            assertThat(api.read(topic, "").expect(200).get("nextOffset").asInt())
                    .isZero();
            producer.abortTransaction();
            producer.beginTransaction();
            write(producer, 0, "committed");

            assertThat(api.read(topic, "waitMs=300").expect(200)).isEqualTo(Api.json("{'items':[],'nextOffset':2}"));
            assertThat(poll).isNotDone();
            producer.commitTransaction();

            assertThat(Api.strings(poll.get().get("items"), "value")).containsExactly("committed");
            assertThat(poll.get().get("nextOffset").asInt()).isEqualTo(4);
            assertThat(api.values(topic, "offset=1&limit=1")).containsExactly("committed");
            assertThat(api.read(topic, "offset=3").expect(200)).isEqualTo(Api.json("{'items':[],'nextOffset':4}"));
        }
    }

    @Test
    @Tag("long")
    void aTransactionWhoseMarkerAnUncleanElectionLostHangsAndIsAbortedInItsLog() {
        try (var producer = producer(id)) {
            write(producer, 0, "torn");
            cluster.broker(2).stop();
            producer.commitTransaction();
        }
        eventually(() -> assertThat(list("").get("items")).isEmpty());
        cluster.broker(1).stop();
        cluster.broker(2).launch();
        eventually(() -> api.post(Api.TOPICS + "/" + topic + "/partitions/0/election", "{'unclean':true}")
                .expect(200));
        api.write(topic, "", "{'value':'behind','partition':0}").expect(200);

        eventually(() -> assertThat(Api.strings(list("").get("items"), "state")).containsExactly("HANGING"));
        assertThat(api.values(topic, "")).isEmpty();
        assertThat(api.partition(topic, 0).at("/lsoHeldBy/transactionalId").isNull())
                .isTrue();
        assertProblem(abort("'topic':'" + topic + "','partition':0,'firstOffset':1"), 404, "offset 1");
        abort("'topic':'" + topic + "','partition':0,'firstOffset':0").expect(204);

        assertThat(api.values(topic, "")).containsExactly("behind");
    }

    private KafkaProducer<byte[], byte[]> producer(String transactionalId) {
        var producer = KafkaClients.of(cluster).producer(Map.of("transactional.id", transactionalId));
        producer.initTransactions();
        producer.beginTransaction();
        return producer;
    }

    private void write(KafkaProducer<byte[], byte[]> producer, int partition, String value) {
        producer.send(new ProducerRecord<>(topic, partition, null, value.getBytes(StandardCharsets.UTF_8)));
        producer.flush();
    }

    private JsonNode list(String query) {
        return api.rest().get(TRANSACTIONS + "?topic=" + topic + "&" + query).expect(200);
    }

    private Rest.Response abort(String fields) {
        return api.post(TRANSACTIONS + "/abort", "{" + fields + "}");
    }

    private double meter(int broker, String name) {
        return new Rest(cluster.broker(broker).httpUri())
                .get("/actuator/prometheus")
                .body()
                .lines()
                .filter(line -> line.startsWith(name + " "))
                .mapToDouble(line -> Double.parseDouble(line.substring(name.length())))
                .findFirst()
                .orElseThrow();
    }
}
