package io.highwater.systemtests.rest;

import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.systemtests.support.KafkaClients;
import io.highwater.systemtests.support.Rest;
import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import io.highwater.testkit.NodeProcess;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/** No path, method, topic or client id becomes a label, so no number of them adds series. */
@HighwaterTest
class MeterLabelsIT {
    private static final String MARK = "unbounded";
    private static final int MOST_SERIES = 2_000;

    @Test
    void namesThatClientsChooseAddNoSeries(LocalCluster cluster) throws Exception {
        Rest admin = Rest.of(cluster);
        for (int i = 0; i < 3; i++) {
            String topic = admin.createTopic(MARK, 1);
            try (KafkaProducer<byte[], byte[]> producer =
                    KafkaClients.of(cluster).producer(Map.of("client.id", MARK + i))) {
                producer.send(new ProducerRecord<>(topic, new byte[1])).get();
            }
            admin.get("/api/v1/topics/" + topic + "/partitions/0/records?offset=0")
                    .expect(200);
            for (NodeProcess node : cluster.nodes()) {
                Rest rest = new Rest(node.httpUri());
                for (String parent : List.of(
                        "", "/api/v1/topics", "/actuator/isr", "/actuator/metrics", "/internal/v1", "/swagger-ui")) {
                    rest.get(parent + "/" + topic);
                    rest.get(parent + "/" + MARK + "%0A%22" + i + "?" + MARK + "=" + i);
                }
                rest.send(rest.request("/actuator/health").method(MARK + i, HttpRequest.BodyPublishers.noBody()));
            }
            admin.delete("/api/v1/topics/" + topic);
        }

        for (NodeProcess node : cluster.nodes()) {
            List<String> series = new Rest(node.httpUri())
                    .get("/actuator/prometheus")
                    .body()
                    .lines()
                    .filter(line -> !line.startsWith("#") && !line.startsWith("highwater_group_lag_records"))
                    .toList();
            assertThat(series).as("%s", node).anyMatch(line -> line.startsWith("http_server_requests"));
            assertThat(series.size()).as("%s", node).isLessThan(MOST_SERIES);
            assertThat(series.stream().filter(line -> line.contains(MARK)))
                    .as("%s", node)
                    .isEmpty();
        }
    }
}
