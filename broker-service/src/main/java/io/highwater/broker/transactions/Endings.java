package io.highwater.broker.transactions;

import java.util.concurrent.atomic.AtomicLongArray;

/** Counts how the transactions of a broker's coordinators ended. Safe on any thread. */
public final class Endings {
    public enum Kind {
        COMMITTED,
        /** By its producer. */
        ABORTED,
        TIMED_OUT,
        /** Aborted for a successor of its producer, or by an operator. */
        FENCED
    }

    private final AtomicLongArray counts = new AtomicLongArray(Kind.values().length);

    public long count(Kind kind) {
        return counts.get(kind.ordinal());
    }

    void add(Kind kind) {
        counts.incrementAndGet(kind.ordinal());
    }
}
