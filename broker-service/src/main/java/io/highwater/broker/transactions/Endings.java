package io.highwater.broker.transactions;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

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

    private final Map<Kind, Long> counts = new ConcurrentHashMap<>();

    public long count(Kind kind) {
        return counts.getOrDefault(kind, 0L);
    }

    void add(Kind kind) {
        counts.merge(kind, 1L, Long::sum);
    }
}
