package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.Patience;
import io.highwater.benchmarks.cluster.RoundTopic;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;

/** A producer that starts after a leader has failed, and so has no connection to it to wait on. */
final class FreshClient {
    /** Sets its record apart from those of the load, which have no key. */
    private static final byte[] KEY = {1};

    private static final Duration RETRY = Duration.ofMillis(50);

    private FreshClient() {}

    /** A record that a {@link Writer}'s check passes over. */
    static ProducerRecord<byte[], byte[]> aside(TopicPartition partition) {
        return new ProducerRecord<>(partition.topic(), partition.partition(), KEY, KEY);
    }

    static boolean wrote(ConsumerRecord<byte[], byte[]> record) {
        return Arrays.equals(record.key(), KEY);
    }

    /** Returns once a new leader of the topic's one partition has acknowledged a write. */
    static void writeToNewLeader(RoundTopic topic, List<Node> survivors) {
        Map<String, Object> settings = Map.of(
                ProducerConfig.BOOTSTRAP_SERVERS_CONFIG,
                survivors.stream().map(node -> node.host() + ":" + node.port()).toList(),
                // It would ask any broker for a producer id, the frozen one too.
                ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG,
                false,
                ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG,
                500,
                ProducerConfig.LINGER_MS_CONFIG,
                0);
        // Only a client's first question is sure to go to a survivor, so each look takes a new client.
        Patience.until("a new leader", RETRY, () -> {
            try (var producer = topic.contender().producer(settings)) {
                Node leader = producer.partitionsFor(topic.name()).get(0).leader();
                if (leader == null || survivors.stream().noneMatch(node -> node.id() == leader.id())) {
                    return false;
                }
                Patience.get("the new leader", producer.send(aside(new TopicPartition(topic.name(), 0))));
                return true;
            }
        });
    }
}
