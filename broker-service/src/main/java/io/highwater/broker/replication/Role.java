package io.highwater.broker.replication;

import io.highwater.storage.EpochEnd;
import io.highwater.storage.PartitionLog;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What leading and following have in common: a log in one leader epoch, and those who wait for news of it. */
abstract class Role implements ReadableReplica {
    final ShardContext shard;
    final PartitionLog log;
    private final int leaderEpoch;
    private final Set<Runnable> watchers = new LinkedHashSet<>();

    Role(ShardContext shard, PartitionLog log, int leaderEpoch) {
        this.shard = shard;
        this.log = log;
        this.leaderEpoch = leaderEpoch;
    }

    /** More of the log is on the disk. */
    abstract void synced();

    /** The log's start has risen, durably. */
    abstract void startMoved();

    @Override
    public final int leaderEpoch() {
        return leaderEpoch;
    }

    @Override
    public final long highWatermark() {
        return log.highWatermark();
    }

    @Override
    public final PartitionLog log() {
        return log;
    }

    @Override
    public final EpochEnd endOfEpoch(int epoch) {
        if (epoch < 0 || epoch > leaderEpoch) {
            return new EpochEnd(PartitionLog.NO_EPOCH, -1);
        }
        return epoch == leaderEpoch ? new EpochEnd(epoch, log.endOffset()) : log.endOfEpoch(epoch);
    }

    @Override
    public final void watch(Runnable watcher) {
        watchers.add(watcher);
    }

    @Override
    public final void unwatch(Runnable watcher) {
        watchers.remove(watcher);
    }

    final void notifyWatchers() {
        if (!watchers.isEmpty()) {
            List.copyOf(watchers).forEach(Runnable::run);
        }
    }
}
