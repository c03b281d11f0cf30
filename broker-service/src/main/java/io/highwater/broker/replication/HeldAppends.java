package io.highwater.broker.replication;

import io.highwater.metadata.ErrorCode;
import io.highwater.metadata.Refusal;
import java.util.ArrayDeque;
import java.util.Deque;

/** Batches that may not be appended yet, because the disk is behind or leadership is being handed over. */
final class HeldAppends {
    private final Deque<Held> held = new ArrayDeque<>();

    record Held(Append append, long deadlineMillis) {}

    boolean isEmpty() {
        return held.isEmpty();
    }

    void add(Append append, long deadlineMillis) {
        held.add(new Held(append, deadlineMillis));
    }

    Held remove() {
        return held.remove();
    }

    void expire(long nowMillis) {
        while (!held.isEmpty() && nowMillis >= held.element().deadlineMillis()) {
            turnAway(
                    held.remove().append(),
                    new Refusal(ErrorCode.REQUEST_TIMED_OUT, "The broker's disk is too far behind to take the batch."));
        }
    }

    void refuseAll(Refusal refusal) {
        while (!held.isEmpty()) {
            turnAway(held.remove().append(), refusal);
        }
    }

    /** Refuses a batch that was not appended. */
    static void turnAway(Append append, Refusal refusal) {
        append.taken();
        append.refused(refusal);
    }
}
