package io.highwater.broker.replication;

import java.util.LinkedHashSet;
import java.util.Set;

/**
 * The pace at which one shard sends the backlog of moves to one broker. Its partitions go one after another, so that
 * each finishes as early as it can. The limit is on the backlog alone: what is written to a partition while it is being
 * copied is sent on top, or a partition that is written faster than the limit would never finish.
 */
final class CopyLane {
    /** What a pause may save up. More would come as a burst, which live writes would feel. */
    private static final double SAVED_SECONDS = 0.05;

    /** Smaller reads would cost the disk more than they smooth. */
    private static final int SMALLEST_READ_BYTES = 128 << 10;

    private final ShardContext shard;
    private final Set<Feed> queue = new LinkedHashSet<>();
    private double bytesPerSecond;
    private double budgetBytes;
    private long creditedMillis;

    CopyLane(ShardContext shard) {
        this.shard = shard;
        creditedMillis = shard.nowMillis();
    }

    void setRate(double newBytesPerSecond) {
        bytesPerSecond = newBytesPerSecond;
    }

    void join(Feed feed) {
        queue.add(feed);
    }

    void leave(Feed feed) {
        boolean wasFirst = first(feed);
        queue.remove(feed);
        if (wasFirst && !queue.isEmpty()) {
            shard.afterFlush(queue.iterator().next()::wake);
        }
    }

    boolean idle() {
        return queue.isEmpty();
    }

    /** How much the feed may send now. */
    int allowanceBytes(Feed feed) {
        if (!first(feed)) {
            return 0;
        }
        double savedBytes = Math.max(1, bytesPerSecond * SAVED_SECONDS);
        double earnedBytes = bytesPerSecond * (shard.nowMillis() - creditedMillis) / 1000;
        creditedMillis = shard.nowMillis();
        budgetBytes = Math.max(budgetBytes, Math.min(budgetBytes + earnedBytes, savedBytes));
        boolean worthARead = budgetBytes >= Math.max(1, Math.min(savedBytes / 2, SMALLEST_READ_BYTES));
        return worthARead ? (int) Math.min(budgetBytes, Integer.MAX_VALUE) : 0;
    }

    /** A batch is sent whole, so this may leave a debt. */
    void spend(int bytes) {
        budgetBytes -= bytes;
    }

    /** The feed's partition was written to. If a window's worth is unspent, it is not the limit that holds it back. */
    void written(Feed feed, int bytes) {
        if (first(feed) && budgetBytes < shard.limits.windowBytes()) {
            budgetBytes += bytes;
        }
    }

    private boolean first(Feed feed) {
        return !queue.isEmpty() && queue.iterator().next() == feed;
    }
}
