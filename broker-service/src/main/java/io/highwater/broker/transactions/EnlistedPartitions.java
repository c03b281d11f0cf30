package io.highwater.broker.transactions;

import io.highwater.metadata.ErrorCode;
import io.highwater.metadata.Refusal;

/** Bounds the partitions that one coordinator's unfinished transactions have together, and so the heap that they take. */
final class EnlistedPartitions {
    /** About 6 MB. */
    static final int MOST = 60_000;

    private int count;

    void add(int more) {
        if (more > 0 && more > MOST - count) {
            throw new Refusal(
                    ErrorCode.POLICY_VIOLATION,
                    "The open transactions of one coordinator can have at most " + MOST + " partitions together.");
        }
        count += more;
    }

    /** What is stored is taken up whatever it adds up to. */
    void restore(int stored) {
        count += stored;
    }

    void remove(int fewer) {
        count -= fewer;
    }
}
