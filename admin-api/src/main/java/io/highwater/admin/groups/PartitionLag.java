package io.highwater.admin.groups;

import io.highwater.metadata.status.ReplicaStatus;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * How far a group has come in one partition.
 *
 * @param committedOffset null if the partition is assigned but has no commit yet
 * @param highWatermark null if no leader answers
 * @param heldBack the part of the lag that a {@code read_committed} consumer cannot read until a transaction ends
 */
record PartitionLag(
        String topic,
        int partition,
        @Nullable Long committedOffset,
        @Nullable Long highWatermark,
        @Nullable Long lastStableOffset,
        @Nullable Long lag,
        @Nullable Long heldBack) {

    static PartitionLag of(TopicPartition partition, @Nullable Long committed, @Nullable ReplicaStatus leader) {
        Long lag = null;
        Long heldBack = null;
        if (committed != null && leader != null) {
            // A group that commits the offset after its last record has nothing left to read, although a marker
            // follows.
            long end = leader.highWatermark() - leader.trailingMarkers();
            // A client may commit any number, and an unclean election can leave a commit past the end.
            lag = Math.max(0, end - committed);
            heldBack = Math.max(0, end - Math.max(committed, leader.lastStableOffset()));
        }
        return new PartitionLag(
                partition.topic(),
                partition.partition(),
                committed,
                leader == null ? null : leader.highWatermark(),
                leader == null ? null : leader.lastStableOffset(),
                lag,
                heldBack);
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
