package io.highwater.broker.replication;

import io.highwater.broker.replication.Progress.Standing;
import io.highwater.metadata.Broker;
import io.highwater.metadata.Partition;
import io.highwater.metadata.status.OutOfSyncReason;
import io.highwater.metadata.status.ReplicaStatus;
import io.highwater.storage.PartitionLog;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Describes a replica for operators: its offsets, and on a leader, how far each follower is and why. */
final class ReplicaReport {
    private ReplicaReport() {}

    static ReplicaStatus of(ShardContext shard, Replica replica) {
        PartitionLog log = replica.log();
        LeaderReplica leader = replica.leader();
        List<ReplicaStatus.Follower> followers = leader == null
                ? List.of()
                : leader.replicas().stream()
                        .filter(progress -> progress.brokerId() != shard.brokerId)
                        .map(progress -> follower(shard, leader, progress))
                        .toList();
        return new ReplicaStatus(
                log.partition(),
                Objects.requireNonNull(shard.image().partition(log.partition())).leaderEpoch(),
                leader != null,
                log.damaged(),
                log.startOffset(),
                log.endOffset(),
                log.highWatermark(),
                log.lastStableOffset(),
                log.sizeBytes(),
                followers);
    }

    private static ReplicaStatus.Follower follower(ShardContext shard, LeaderReplica leader, Progress progress) {
        Feed feed = progress.feed();
        boolean reported = progress.position() != Progress.UNKNOWN;
        return new ReplicaStatus.Follower(
                progress.brokerId(),
                reported ? progress.position() : null,
                reported ? progress.lagMillis(shard.nowMillis()) : null,
                reported ? leader.log().bytesFrom(progress.position()) : null,
                feed == null ? null : feed.copyBytesPerSecond(),
                reason(shard, leader.partition(), progress));
    }

    private static @Nullable OutOfSyncReason reason(ShardContext shard, Partition partition, Progress progress) {
        Broker broker = shard.image().broker(progress.brokerId());
        if (progress.standing() == Standing.IN_ISR) {
            return null;
        } else if (broker == null || !broker.live()) {
            return OutOfSyncReason.BROKER_DOWN;
        } else if (!broker.active()) {
            return OutOfSyncReason.BROKER_STOPPING;
        } else if (progress.feed() == null) {
            return OutOfSyncReason.NOT_CONNECTED;
        } else if (SpaceRule.starves(progress, partition)) {
            return OutOfSyncReason.DISK_FULL;
        } else if (partition.movingIn(progress.brokerId())) {
            return OutOfSyncReason.MOVING_IN;
        }
        return progress.probation().running(shard.nowMillis())
                ? OutOfSyncReason.ON_PROBATION
                : OutOfSyncReason.CATCHING_UP;
    }
}
