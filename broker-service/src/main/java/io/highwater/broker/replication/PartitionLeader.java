package io.highwater.broker.replication;

import io.highwater.storage.EpochEnd;
import io.highwater.storage.PartitionLog;

/** A partition that this broker leads, as clients may use it. Valid for one turn of its loop, unless watched. */
public interface PartitionLeader {
    int leaderEpoch();

    long highWatermark();

    /** False until the high watermark has reached this epoch's start; before that it may be behind a predecessor's. */
    boolean highWatermarkCurrent();

    /** For reading. Clients may see only what is below {@link #highWatermark()}. */
    PartitionLog log();

    /** Where an epoch ends on this leader; epoch and offset are -1 for an epoch that it does not know yet. */
    EpochEnd endOfEpoch(int epoch);

    /** Runs the watcher whenever the high watermark rises, and a last time when this leadership has ended. */
    void watch(Runnable watcher);

    void unwatch(Runnable watcher);
}
