package io.highwater.broker.replication;

import io.highwater.storage.EpochEnd;
import io.highwater.storage.PartitionLog;
import org.jspecify.annotations.Nullable;

/**
 * The truncation rule. A follower cuts its log only where its current leader says that they differ, never at the high
 * watermark, and asks again until the leader finds no difference: one cut can uncover an older one.
 */
final class Reconciliation {
    private Reconciliation() {}

    /** On the leader: where the follower's last epoch ends here, if its log is not a prefix of the leader's. */
    static @Nullable EpochEnd divergence(PartitionLog leaderLog, int followerLastEpoch, long followerEndOffset) {
        if (followerLastEpoch == PartitionLog.NO_EPOCH) {
            return null;
        }
        EpochEnd leaderEnd = leaderLog.endOfEpoch(followerLastEpoch);
        return leaderEnd.epoch() < followerLastEpoch || leaderEnd.endOffset() < followerEndOffset ? leaderEnd : null;
    }

    /** On the follower: the offset to cut to. Past the shorter of the two ends of that epoch, the logs cannot agree. */
    static long cutOffset(PartitionLog followerLog, EpochEnd leaderEnd) {
        return Math.min(
                leaderEnd.endOffset(), followerLog.endOfEpoch(leaderEnd.epoch()).endOffset());
    }
}
