package io.highwater.benchmarks.endurance;

import io.highwater.benchmarks.cluster.RoundTopic;
import io.highwater.benchmarks.records.Payloads;
import io.highwater.benchmarks.records.Verifier;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** What a group's members have read of one key. After a rebalance they may read an offset again, which is no fault. */
final class Arrivals {
    private final RoundTopic topic;
    private final byte[] key;
    private final Map<Integer, NavigableMap<Long, byte[]>> values = new HashMap<>();
    private final Map<TopicPartition, Long> reached = new HashMap<>();

    Arrivals(RoundTopic topic, byte[] key) {
        this.topic = topic;
        this.key = key.clone();
    }

    void poll(KafkaConsumer<byte[], byte[]> member) {
        for (ConsumerRecord<byte[], byte[]> record : member.poll(Stage.POLL)) {
            reached.merge(new TopicPartition(record.topic(), record.partition()), record.offset() + 1, Math::max);
            if (Arrays.equals(record.key(), key)) {
                values.computeIfAbsent(record.partition(), partition -> new TreeMap<>())
                        .put(record.offset(), record.value());
            }
        }
    }

    boolean reach(Map<TopicPartition, Long> ends) {
        return ends.entrySet().stream().allMatch(end -> reached.getOrDefault(end.getKey(), 0L) >= end.getValue());
    }

    void verify(Payloads payloads, int records) {
        Verifier verifier = Verifier.exactlyOnce(payloads, records, topic.partitionCount());
        values.forEach((partition, log) -> log.forEach((offset, value) -> verifier.accept(partition, offset, value)));
        verifier.finish();
    }
}
