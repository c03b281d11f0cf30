package io.highwater.systemtests.compose;

import io.highwater.systemtests.support.KafkaClients;
import io.highwater.systemtests.support.Rest;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** What a Kafka client does through one listener: it writes a value to each of three partitions and reads all back. */
record Visit(List<String> advertised, List<String> values) {

    static Visit of(String bootstrapServers, String topic, String value) throws Exception {
        KafkaClients clients = new KafkaClients(bootstrapServers);
        try (Admin admin = clients.admin();
                KafkaProducer<byte[], byte[]> producer = clients.producer(Map.of())) {
            for (int partition = 0; partition < 3; partition++) {
                producer.send(new ProducerRecord<>(topic, partition, null, value.getBytes(StandardCharsets.UTF_8)))
                        .get();
            }
            return new Visit(
                    admin.describeCluster().nodes().get().stream()
                            .map(node -> node.host() + ":" + node.port())
                            .sorted()
                            .toList(),
                    clients.readAll(topic).stream()
                            .map(record -> new String(record.value(), StandardCharsets.UTF_8))
                            .sorted()
                            .toList());
        }
    }

    public static void main(String[] arguments) throws Exception {
        // Another container calls the HTTP ports by their services' names.
        for (String node : List.of("admin:8080", "broker-1:8081", "controller-1:8181")) {
            new Rest(URI.create("http://" + node)).get("/actuator/isr").expect(200);
        }
        System.out.println(of(arguments[0], arguments[1], arguments[2]));
    }
}
