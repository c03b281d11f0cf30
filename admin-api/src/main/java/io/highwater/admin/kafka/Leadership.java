package io.highwater.admin.kafka;

import io.highwater.metadata.Partition;

/** Who leads a partition, and in which leader epoch. */
public record Leadership(int broker, int epoch) {
    public static Leadership of(Partition partition) {
        return new Leadership(partition.leader(), partition.leaderEpoch());
    }

    public Leadership orLater(Leadership other) {
        return other.epoch > epoch ? other : this;
    }
}
