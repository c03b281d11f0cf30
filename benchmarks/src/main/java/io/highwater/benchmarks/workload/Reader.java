package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.Patience;
import io.highwater.benchmarks.cluster.RoundTopic;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Reads a topic's partitions by assignment: all, unless it is given some. */
final class Reader implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration GLANCE = Duration.ofMillis(5);

    private final Map<TopicPartition, Long> ends;
    private final KafkaConsumer<byte[], byte[]> consumer;

    Reader(RoundTopic topic) {
        this(topic, Map.of());
    }

    Reader(RoundTopic topic, Map<String, Object> settings) {
        this(topic, topic.partitions(), settings);
    }

    Reader(RoundTopic topic, List<TopicPartition> partitions, Map<String, Object> settings) {
        Map<String, Object> all = new HashMap<>(settings);
        // Retention may have taken the first records.
        all.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        consumer = topic.contender().consumer(all);
        consumer.assign(partitions);
        partitions.forEach(partition -> consumer.seek(partition, 0));
        // Asking for the ends also connects to every leader, before anything is timed.
        ends = consumer.endOffsets(partitions);
    }

    /** How many records had been written when this reader was made. */
    long backlog() {
        return sum(ends);
    }

    /** Passes over the backlog of a reader that was made earlier. */
    void skipBacklogOf(Reader earlier) {
        earlier.ends.forEach(consumer::seek);
    }

    /** Each partition's first record with that timestamp or a later one. Partitions that have none are left out. */
    Map<TopicPartition, Long> offsetsAt(long epochMillis) {
        Map<TopicPartition, Long> times = new HashMap<>();
        ends.keySet().forEach(partition -> times.put(partition, epochMillis));
        Map<TopicPartition, Long> offsets = new HashMap<>();
        consumer.offsetsForTimes(times).forEach((partition, found) -> {
            if (found != null) {
                offsets.put(partition, found.offset());
            }
        });
        return offsets;
    }

    /** How many records are gone from the beginnings of the partitions, by retention or by compaction. */
    long removed() {
        return sum(offsetsAt(0));
    }

    /** Returns once that many records in all could be read. */
    void awaitReadable(long records) {
        Patience.until(
                "all " + records + " records that were sent to be readable",
                GLANCE,
                () -> sum(consumer.endOffsets(ends.keySet())) >= records);
    }

    /** Reads up to where each partition ended when this reader was made, so that surplus records show too. */
    void readToEnd(Consumer<ConsumerRecord<byte[], byte[]>> action) {
        readUntil(
                () -> ends.entrySet().stream().allMatch(end -> consumer.position(end.getKey()) >= end.getValue()),
                action);
    }

    void read(long records, Consumer<ConsumerRecord<byte[], byte[]>> action) {
        read(() -> records, action);
    }

    /** The same, for a number that is known only later. */
    void read(LongSupplier records, Consumer<ConsumerRecord<byte[], byte[]>> action) {
        long[] read = {0};
        readUntil(() -> read[0] >= records.getAsLong(), record -> {
            read[0]++;
            action.accept(record);
        });
    }

    @Override
    public void close() {
        consumer.close();
    }

    private static long sum(Map<TopicPartition, Long> offsets) {
        return offsets.values().stream().mapToLong(Long::longValue).sum();
    }

    private void readUntil(BooleanSupplier done, Consumer<ConsumerRecord<byte[], byte[]>> action) {
        long lastProgress = System.nanoTime();
        while (!done.getAsBoolean()) {
            ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL);
            records.forEach(action);
            if (!records.isEmpty()) {
                lastProgress = System.nanoTime();
            } else if (System.nanoTime() - lastProgress > Patience.LIMIT.toNanos()) {
                throw Patience.gaveUp("more records");
            }
        }
    }
}
