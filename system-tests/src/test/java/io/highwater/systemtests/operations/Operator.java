package io.highwater.systemtests.operations;

import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.kit.isr.PartitionView;
import io.highwater.systemtests.support.IsrWatch;
import io.highwater.systemtests.support.KafkaClients;
import io.highwater.systemtests.support.Rest;
import io.highwater.testkit.LocalCluster;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import tools.jackson.databind.JsonNode;

/** An operator's calls. Paths start after {@code /api/v1}, and bodies have single quotes. */
record Operator(LocalCluster cluster) {
    static final int RECORD_BYTES = 100_000;

    Rest.Response send(String method, String path, String body) {
        return Rest.of(cluster).send(method, "/api/v1" + path, body.replace('\'', '"'));
    }

    Rest.Response send(String method, String path) {
        return send(method, path, "");
    }

    JsonNode get(String path) {
        return Rest.of(cluster).get("/api/v1" + path).expect(200);
    }

    void create(String topic, String fields) {
        send("POST", "/topics", "{'name':'" + topic + "'," + fields + "}").expect(201);
    }

    /** Writes large records to a topic's first partition. */
    void fill(String topic, int records) {
        try (KafkaProducer<byte[], byte[]> producer = KafkaClients.of(cluster).producer(Map.of())) {
            for (int record = 0; record < records; record++) {
                producer.send(new ProducerRecord<>(topic, 0, null, new byte[RECORD_BYTES]));
            }
        }
    }

    JsonNode moves(String topic) {
        return get("/reassignments?topic=" + topic);
    }

    void awaitMoves(String query) {
        eventually(() -> assertThat(get("/reassignments?" + query).get("items")).isEmpty());
    }

    List<PartitionView> partitions(String topic) {
        return IsrWatch.of(cluster, topic).partitions();
    }

    JsonNode restartSafety(int broker) {
        return get("/brokers/" + broker + "/restart-safety");
    }

    static List<Integer> ids(JsonNode list) {
        return list.valueStream().map(JsonNode::asInt).toList();
    }

    static void assertRefused(Rest.Response response, int status, String... words) {
        assertThat(response.expect(status).get("detail").asString()).contains(words);
    }
}
