package io.highwater.systemtests.membership;

import io.highwater.systemtests.support.KafkaClients;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Makes the topics of one test, and fills them with records that are all different. */
final class Feed implements AutoCloseable {
    static final int PARTITIONS = 6;

    /** For the test's group, and as the start of its topics' names. */
    final String name = "members-" + UUID.randomUUID();

    final List<String> sent = new ArrayList<>();
    final Admin admin;

    private final KafkaProducer<byte[], byte[]> producer;

    Feed(KafkaClients clients) {
        admin = clients.admin();
        producer = clients.producer(Map.of());
    }

    String createTopic(String suffix) throws Exception {
        admin.createTopics(List.of(new NewTopic(name + suffix, Optional.of(PARTITIONS), Optional.empty())))
                .all()
                .get();
        return name + suffix;
    }

    /** Ten records for each partition. */
    void send(String topic) {
        for (int n = 0; n < 10 * PARTITIONS; n++) {
            String value = "record " + sent.size();
            sent.add(value);
            producer.send(new ProducerRecord<>(topic, n % PARTITIONS, null, value.getBytes(StandardCharsets.UTF_8)));
        }
        producer.flush();
    }

    @Override
    public void close() {
        producer.close();
        admin.close();
    }
}
