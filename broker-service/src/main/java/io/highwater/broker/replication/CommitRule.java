package io.highwater.broker.replication;

import io.highwater.metadata.Partition;
import java.util.List;

/** The commit rule: a record is committed once every replica that could be elected has it on disk. */
final class CommitRule {
    private CommitRule() {}

    /**
     * The high watermark that follows from the replicas' positions. It never falls.
     *
     * <p>Below the minimum ISR it stands still, whatever acks the writers use. That is what lets the controller elect a
     * replica that left the ISR from then on: nothing was committed without it.
     *
     * @param replicas all of them, the leader included
     */
    static long highWatermark(long current, Partition partition, List<Progress> replicas) {
        if (partition.underMinIsr()) {
            return current;
        }
        long lowest = Long.MAX_VALUE;
        for (int i = 0; i < replicas.size(); i++) {
            Progress replica = replicas.get(i);
            if (replica.bindsCommits()) {
                lowest = Math.min(lowest, replica.position());
            }
        }
        return Math.max(current, lowest);
    }
}
