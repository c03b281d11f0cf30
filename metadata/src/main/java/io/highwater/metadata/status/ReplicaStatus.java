package io.highwater.metadata.status;

import io.highwater.metadata.PartitionId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One replica, as its own broker sees it.
 *
 * @param followers empty unless it leads
 */
public record ReplicaStatus(
        PartitionId partition,
        int leaderEpoch,
        boolean leading,
        boolean damaged,
        long logStartOffset,
        long logEndOffset,
        long highWatermark,
        long lastStableOffset,
        List<Follower> followers) {

    /**
     * A follower, as its leader sees it.
     *
     * @param position the end of what it has synced; null if it has not reported in this leader epoch
     * @param outOfSyncReason null while it is in the ISR
     */
    public record Follower(
            int broker,
            @Nullable Long position,
            @Nullable Long lagMillis,
            @Nullable OutOfSyncReason outOfSyncReason) {}
}
