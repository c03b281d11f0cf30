package io.highwater.examples;

import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** How far a consumer has come. */
final class Progress {
    static final Duration POLL_TIME = Duration.ofMillis(200);

    private Progress() {}

    /** What to commit for a record: the offset of the next one. */
    static Map<TopicPartition, OffsetAndMetadata> past(ConsumerRecord<?, ?> record) {
        return Map.of(
                new TopicPartition(record.topic(), record.partition()),
                new OffsetAndMetadata(record.offset() + 1, record.leaderEpoch(), ""));
    }

    /** A real consumer would poll for ever; these stop at the end of their partitions. */
    static boolean caughtUp(Consumer<?, ?> consumer) {
        return !consumer.assignment().isEmpty()
                && consumer.endOffsets(consumer.assignment()).entrySet().stream()
                        .allMatch(end -> consumer.position(end.getKey()) >= end.getValue());
    }
}
