package io.highwater.admin.groups;

import java.util.List;
import java.util.Objects;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * How far a group has come in one partition.
 *
 * @param committedOffset null if the partition is assigned but has no commit yet
 * @param highWatermark null if no leader answers
 */
record PartitionLag(
        String topic,
        int partition,
        @Nullable Long committedOffset,
        @Nullable Long highWatermark,
        @Nullable Long lag) {

    static PartitionLag of(TopicPartition partition, @Nullable Long committed, @Nullable Long highWatermark) {
        // A client may commit any number, and an unclean election can leave a commit past the end.
        Long lag = committed == null || highWatermark == null ? null : Math.max(0, highWatermark - committed);
        return new PartitionLag(partition.topic(), partition.partition(), committed, highWatermark, lag);
    }

    /** The sum over the partitions that have a commit. It is null if there are none, or if one's lag is unknown. */
    static @Nullable Long total(List<PartitionLag> partitions) {
        List<PartitionLag> committed =
                partitions.stream().filter(row -> row.committedOffset() != null).toList();
        if (committed.isEmpty() || committed.stream().anyMatch(row -> row.lag() == null)) {
            return null;
        }
        return committed.stream()
                .mapToLong(row -> Objects.requireNonNull(row.lag()))
                .sum();
    }
}
