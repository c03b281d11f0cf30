package io.highwater.broker.replication;

import io.highwater.storage.Batches;
import io.highwater.storage.EpochEnd;

/** What a leader says on a replication stream. */
public sealed interface ToFollower {
    long subscription();

    /** The logs differ, and the subscription has ended. */
    record Diverged(long subscription, EpochEnd leaderEnd) implements ToFollower {}

    /**
     * The follower's log cannot be continued, and the subscription has ended. It is to start from empty at the offset.
     *
     * @param epochBefore that of the leader's last deleted record
     */
    record Reset(long subscription, long offset, int epochBefore, long tombstoneHorizon) implements ToFollower {}

    /** The high watermark and the log start. The first of a subscription also says that the logs match. */
    record Watermark(long subscription, long highWatermark, long startOffset) implements ToFollower {}

    /**
     * Batches, which whoever is handed this message must release.
     *
     * @param followsOffset where the follower's log must end for them to be appended
     */
    record Data(long subscription, long followsOffset, long highWatermark, Batches batches) implements ToFollower {}
}
