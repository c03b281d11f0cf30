package io.highwater.broker.groups;

import io.highwater.broker.coordinator.FieldReader;
import io.highwater.broker.coordinator.FieldWriter;
import io.highwater.metadata.PartitionId;

/** The keys of the records in __consumer_offsets. Each starts with its kind. */
final class GroupRecords {
    /** Group, topic id and partition; the value is a {@link CommittedOffset}. */
    static final int OFFSET = 1;

    /** Group, protocol and the protocol's own key; the value is the protocol's. */
    static final int MEMBERSHIP = 2;

    /** Group, topic id, partition and producer id; the value is a {@link CommittedOffset} and the rest of its {@link Stager}. */
    static final int PENDING_OFFSET = 3;

    /** Producer id; the value is the number of its last settled transaction, and the time of that. */
    static final int SETTLED = 4;

    private GroupRecords() {}

    static byte[] offsetKey(String groupId, PartitionId partition) {
        return partitionKey(OFFSET, groupId, partition).toBytes();
    }

    static byte[] membershipKey(String groupId, GroupType type, String key) {
        return new FieldWriter()
                .number(MEMBERSHIP)
                .text(groupId)
                .text(type.name())
                .text(key)
                .toBytes();
    }

    static byte[] pendingKey(String groupId, PartitionId partition, long producerId) {
        return partitionKey(PENDING_OFFSET, groupId, partition)
                .number(producerId)
                .toBytes();
    }

    static byte[] settledKey(long producerId) {
        return new FieldWriter().number(SETTLED).number(producerId).toBytes();
    }

    static PartitionId readPartition(FieldReader key) {
        return new PartitionId(key.id(), key.integer());
    }

    private static FieldWriter partitionKey(int kind, String groupId, PartitionId partition) {
        return new FieldWriter()
                .number(kind)
                .text(groupId)
                .id(partition.topicId())
                .number(partition.index());
    }
}
