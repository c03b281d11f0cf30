package io.highwater.broker.replication;

import java.util.List;

/**
 * Keeps the leader's tombstones for followers that are catching up, which would otherwise have to start from empty each
 * time that one is dropped. That is a courtesy: one that is down or stuck holds nothing. Only a subscription below the
 * horizon holds for as long as it lasts, since nothing would tell it of a marker that went there.
 */
final class TombstoneHold {
    static final long NONE = Long.MAX_VALUE;
    private static final long PATIENCE_MILLIS = 600_000;

    private TombstoneHold() {}

    /** The offset from which tombstones are to be kept. */
    static long offset(ShardContext shard, List<Progress> replicas) {
        long offset = NONE;
        for (int i = 0; i < replicas.size(); i++) {
            Progress replica = replicas.get(i);
            Feed feed = replica.feed();
            if (feed != null) {
                offset = Math.min(offset, feed.needsMarkersFrom());
            }
            if (!replica.inIsr()
                    && shard.live(replica.brokerId())
                    && replica.stuckMillis(shard.nowMillis()) < PATIENCE_MILLIS) {
                offset = Math.min(offset, Math.max(replica.position(), 0));
            }
        }
        return offset;
    }
}
