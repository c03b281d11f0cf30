package io.highwater.broker.replication;

import io.highwater.metadata.Broker;
import io.highwater.metadata.ClusterImage;
import io.highwater.storage.LogShard;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Executor;

/** What the replicas of one shard share: who they are, the image, the time, and the work left for the turn's end. */
final class ShardContext {
    /** A longer gap between ticks means that this process stood still, which must not count against its followers. */
    private static final long LONGEST_TICK_MILLIS = 100;

    final int brokerId;
    final ReplicationLimits limits;
    final LogShard logs;
    final Peers peers;
    final CopyLanes copyLanes = new CopyLanes(this);
    private final Executor atTurnEnd;
    private final Runnable endTurn = this::endTurn;
    private final Queue<Runnable> afterFlush = new ArrayDeque<>();
    private final Set<Ticking> ticking = new LinkedHashSet<>();
    private ClusterImage image = ClusterImage.EMPTY;
    private boolean turnEndQueued;
    private long lastTickMillis = Long.MAX_VALUE;
    private long nowMillis;

    /** Something that is waiting for time to pass. Nothing else is visited by a tick, so idle partitions cost nothing. */
    interface Ticking {
        /** Called once for each time that it asked. */
        void tick(long elapsedMillis);
    }

    ShardContext(int brokerId, ReplicationLimits limits, LogShard logs, Peers peers, Executor atTurnEnd) {
        this.brokerId = brokerId;
        this.limits = limits;
        this.logs = logs;
        this.peers = peers;
        this.atTurnEnd = atTurnEnd;
    }

    ClusterImage image() {
        return image;
    }

    void setImage(ClusterImage image) {
        this.image = image;
    }

    /** This broker's record in the image. Replicas exist only once it is there. */
    Broker self() {
        return Objects.requireNonNull(image.broker(brokerId));
    }

    boolean live(int otherBrokerId) {
        Broker broker = image.broker(otherBrokerId);
        return broker != null && broker.live();
    }

    /** For how long this shard has been running, as of the last tick and leaving out its stalls. */
    long nowMillis() {
        return nowMillis;
    }

    void needsTicks(Ticking waiter) {
        ticking.add(waiter);
    }

    void tick(long monotonicMillis, long wallClockMillis) {
        long elapsedMillis =
                monotonicMillis <= lastTickMillis ? 0 : Math.min(monotonicMillis - lastTickMillis, LONGEST_TICK_MILLIS);
        lastTickMillis = monotonicMillis;
        nowMillis += elapsedMillis;
        List<Ticking> due = List.copyOf(ticking);
        ticking.clear();
        due.forEach(waiter -> waiter.tick(elapsedMillis));
        logs.tick(monotonicMillis, wallClockMillis);
    }

    /** Makes sure that this turn ends by handing its appends to the journal. */
    void flushAtTurnEnd() {
        if (!turnEndQueued) {
            turnEndQueued = true;
            atTurnEnd.execute(endTurn);
        }
    }

    /** Runs the task at the end of this turn, once the journal has been set to work. */
    void afterFlush(Runnable task) {
        afterFlush.add(task);
        flushAtTurnEnd();
    }

    private void endTurn() {
        turnEndQueued = false;
        logs.flush();
        for (int left = afterFlush.size(); left > 0; left--) {
            afterFlush.remove().run();
        }
    }
}
