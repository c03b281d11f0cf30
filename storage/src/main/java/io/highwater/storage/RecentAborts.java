package io.highwater.storage;

import java.util.Arrays;
import java.util.List;

/** The aborted transactions whose markers are in the tail, in the order of those. */
final class RecentAborts {
    private static final AbortedTransaction[] NONE = {};

    /** A place is written once, so that a view stays as it was. */
    private AbortedTransaction[] entries = NONE;

    private int first;
    private int end;

    void add(AbortedTransaction one) {
        if (end == entries.length) {
            moveTo(2 * (end - first) + 1);
        }
        entries[end++] = one;
    }

    void forgetBelow(long offset) {
        while (first < end && entries[first].markerOffset() < offset) {
            first++;
        }
        if (first > end / 2) {
            moveTo(end - first);
        }
    }

    /** Costs no copy, and may be handed to another thread. */
    List<AbortedTransaction> view() {
        return first == end ? List.of() : Arrays.asList(entries).subList(first, end);
    }

    private void moveTo(int capacity) {
        entries = Arrays.copyOfRange(entries, first, first + capacity);
        end -= first;
        first = 0;
    }
}
