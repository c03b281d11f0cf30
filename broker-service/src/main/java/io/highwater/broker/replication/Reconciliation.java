package io.highwater.broker.replication;

import io.highwater.storage.EpochEnd;
import io.highwater.storage.PartitionLog;
import org.jspecify.annotations.Nullable;

/**
 * The truncation rule. A follower cuts its log only where its current leader says that they differ, never at the high
 * watermark, and asks again until the leader finds no difference: one cut can uncover an older one. A log that
 * the leader's cannot continue is discarded instead.
 */
final class Reconciliation {
    private static final long BROKEN_OFF = Long.MAX_VALUE;

    private Reconciliation() {}

    /**
     * On the leader: what a follower must do before it is sent batches. Null if its log is a prefix of the leader's.
     *
     * @param electable whether the follower is known to hold everything committed
     */
    static @Nullable ToFollower objection(PartitionLog leaderLog, ToLeader.Subscribe follower, boolean electable) {
        long startOffset = leaderLog.startOffset();
        // Any other replica may hold records below the start that no epoch vouches for any more, or have a later start
        // that stems from another history or from lost files.
        boolean suspect = follower.startOffset() > startOffset
                || (follower.startOffset() < startOffset && follower.endOffset() == startOffset);
        if (follower.endOffset() < startOffset || (suspect && !electable)) {
            return reset(leaderLog, follower.subscription());
        }
        EpochEnd divergence = divergence(leaderLog, follower.lastEpoch(), follower.endOffset());
        if (divergence != null && follower.startOffset() < follower.endOffset()) {
            return new ToFollower.Diverged(follower.subscription(), divergence);
        }
        boolean continues = divergence == null
                && follower.endOffset() <= leaderLog.endOffset()
                && continues(leaderLog, follower.endOffset(), horizonOf(leaderLog, follower, electable));
        return continues ? null : reset(leaderLog, follower.subscription());
    }

    /**
     * Whether the leader's batches from an offset on complete a log that matches up to there.
     *
     * <p>Below its horizon a log lacks tombstones, and also every value that they deleted. A follower that still has such
     * a value would keep it for ever. So there it takes batches only if it has the same horizon, which a reset gives it.
     */
    static boolean continues(PartitionLog leaderLog, long offset, long followerHorizon) {
        long horizon = leaderLog.tombstoneHorizon();
        return offset >= leaderLog.startOffset()
                && (followerHorizon == horizon || offset >= Math.max(horizon, followerHorizon));
    }

    /**
     * On the follower: the horizon to subscribe with. A marker expires only after its records, so unlike a tombstone it can
     * go from below a horizon and leave that as it is. A copy that was broken off there with a transaction open might never
     * see it end. So it claims a horizon that no leader has, and starts over.
     */
    static long horizonOf(PartitionLog followerLog) {
        long horizon = followerLog.tombstoneHorizon();
        return followerLog.endOffset() < horizon && followerLog.hasOpenTransaction() ? BROKEN_OFF : horizon;
    }

    /**
     * On the leader: the horizon to take a follower to have. After the unclean election of a partial copy, whole logs end
     * below their horizon too. One that may be elected has missed no marker, and must not be emptied.
     */
    static long horizonOf(PartitionLog leaderLog, ToLeader.Subscribe follower, boolean electable) {
        boolean whole = electable && follower.endOffset() >= leaderLog.highWatermark();
        return whole && follower.tombstoneHorizon() == BROKEN_OFF
                ? leaderLog.tombstoneHorizon()
                : follower.tombstoneHorizon();
    }

    static ToFollower.Reset reset(PartitionLog leaderLog, long subscription) {
        long startOffset = leaderLog.startOffset();
        return new ToFollower.Reset(
                subscription, startOffset, leaderLog.epochAt(startOffset - 1), leaderLog.tombstoneHorizon());
    }

    /** Where the follower's last epoch ends on the leader, if the follower has more of it. */
    private static @Nullable EpochEnd divergence(PartitionLog leaderLog, int followerLastEpoch, long followerEnd) {
        if (followerLastEpoch == PartitionLog.NO_EPOCH) {
            return null;
        }
        EpochEnd leaderEnd = leaderLog.endOfEpoch(followerLastEpoch);
        return leaderEnd.epoch() < followerLastEpoch || leaderEnd.endOffset() < followerEnd ? leaderEnd : null;
    }

    /** On the follower: the offset to cut to. Past the shorter of the two ends of that epoch, the logs cannot agree. */
    static long cutOffset(PartitionLog followerLog, EpochEnd leaderEnd) {
        return Math.min(
                leaderEnd.endOffset(), followerLog.endOfEpoch(leaderEnd.epoch()).endOffset());
    }
}
