package io.highwater.broker.replication;

import io.highwater.storage.EpochEnd;
import io.highwater.storage.PartitionLog;
import org.jspecify.annotations.Nullable;

/** A replica that consumers may read: the leader, or a follower in the ISR. Valid for one turn, unless watched. */
public interface ReadableReplica {
    int leaderEpoch();

    long highWatermark();

    /** For reading. Clients may see only what is below {@link #highWatermark()}. */
    PartitionLog log();

    /** Where an epoch ends on this replica; epoch and offset are -1 for an epoch that it does not know yet. */
    EpochEnd endOfEpoch(int epoch);

    /** The broker to which a consumer at that offset should go instead. Only a leader sends consumers elsewhere. */
    default @Nullable Integer nearerReplica(Whereabouts consumer, long offset) {
        return null;
    }

    /** Runs the watcher whenever the high watermark or the log start rises, and when this replica stops serving. */
    void watch(Runnable watcher);

    void unwatch(Runnable watcher);
}
