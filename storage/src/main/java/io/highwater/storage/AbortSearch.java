package io.highwater.storage;

import java.util.ArrayList;
import java.util.List;

/** Collects the aborted transactions that reach into a range of offsets, going through them in the order of their markers. */
final class AbortSearch {
    private final long endOffset;
    private final List<AbortedTransaction> found = new ArrayList<>();
    private long position;
    private boolean complete;

    AbortSearch(long fromOffset, long endOffset) {
        this.endOffset = endOffset;
        position = fromOffset;
        complete = fromOffset >= endOffset;
    }

    /** The markers below this offset are dealt with. */
    long position() {
        return position;
    }

    void skipTo(long offset) {
        position = Math.max(position, offset);
    }

    /** Whether no later marker can end a transaction that began before the range's end. */
    boolean isComplete() {
        return complete;
    }

    void goThrough(List<AbortedTransaction> aborts) {
        int next = Sorted.countLeading(aborts, one -> one.markerOffset() < position);
        for (; next < aborts.size() && !complete; next++) {
            AbortedTransaction one = aborts.get(next);
            if (one.firstOffset() < Math.min(endOffset, one.markerOffset())) {
                found.add(one);
            }
            position = one.markerOffset() + 1;
            complete = one.stableOffset() >= endOffset;
        }
    }

    List<AbortedTransaction> found() {
        return found;
    }
}
