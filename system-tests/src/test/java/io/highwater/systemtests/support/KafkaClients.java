package io.highwater.systemtests.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.testkit.LocalCluster;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Stock Java clients, with default settings but for those given. */
public record KafkaClients(String bootstrapServers) {

    public static KafkaClients of(LocalCluster cluster) {
        return new KafkaClients(cluster.bootstrapServers());
    }

    public Admin admin() {
        return Admin.create(with(Map.of()));
    }

    public KafkaProducer<byte[], byte[]> producer(Map<String, ?> settings) {
        return new KafkaProducer<>(with(settings), new ByteArraySerializer(), new ByteArraySerializer());
    }

    public KafkaConsumer<byte[], byte[]> consumer(Map<String, ?> settings) {
        return new KafkaConsumer<>(with(settings), new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    /** Everything that is committed in a topic now, each partition in order. */
    public List<ConsumerRecord<byte[], byte[]>> readAll(String topic) {
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
        readAll(topic, records::add);
        return records;
    }

    /** The values that a {@code read_committed} consumer gets now, as text. */
    public List<String> readCommitted(String topic) {
        List<String> values = new ArrayList<>();
        readAll(
                topic,
                Map.of("isolation.level", "read_committed"),
                record -> values.add(new String(record.value(), UTF_8)));
        return values;
    }

    public void readAll(String topic, Consumer<ConsumerRecord<byte[], byte[]>> reader) {
        readAll(topic, Map.of(), reader);
    }

    public void readAll(String topic, Map<String, ?> settings, Consumer<ConsumerRecord<byte[], byte[]>> reader) {
        try (KafkaConsumer<byte[], byte[]> consumer = consumer(settings)) {
            List<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                    .map(partition -> new TopicPartition(topic, partition.partition()))
                    .toList();
            assertThat(partitions).as("the partitions of %s", topic).isNotEmpty();
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
            Instant deadline = Instant.now().plus(Eventually.LIMIT);
            while (partitions.stream().anyMatch(partition -> consumer.position(partition) < ends.get(partition))) {
                var records = consumer.poll(Duration.ofMillis(200));
                records.forEach(reader);
                if (!records.isEmpty()) {
                    deadline = Instant.now().plus(Eventually.LIMIT);
                }
                assertThat(Instant.now())
                        .as("reading up to %s has stalled", ends)
                        .isBefore(deadline);
            }
        }
    }

    private Map<String, Object> with(Map<String, ?> settings) {
        Map<String, Object> all = new HashMap<>(settings);
        all.put("bootstrap.servers", bootstrapServers);
        return all;
    }
}
