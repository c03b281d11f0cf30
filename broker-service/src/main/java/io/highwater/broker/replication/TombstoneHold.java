package io.highwater.broker.replication;

import java.util.List;

/**
 * Keeps the leader's tombstones for followers that are catching up, which would otherwise have to start from empty each
 * time that one is dropped. It is a courtesy, on which no safety rests: one that is down or stuck holds nothing.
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
            if (!replica.inIsr()
                    && shard.live(replica.brokerId())
                    && replica.stuckMillis(shard.nowMillis()) < PATIENCE_MILLIS) {
                offset = Math.min(offset, Math.max(replica.position(), 0));
            }
        }
        return offset;
    }
}
