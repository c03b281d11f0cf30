package io.highwater.systemtests.chaos;

import java.util.Locale;

/** Something in a history that must never happen. */
record Anomaly(Kind kind, int partition, String detail) {
    enum Kind {
        LOST,
        MOVED,
        DOUBLED,
        REORDERED,
        PHANTOM,
        REFUSED,
        CHANGED,
        VANISHED,
        MISCOUNTED,
        DIVERGED
    }

    @Override
    public String toString() {
        return kind.name().toLowerCase(Locale.ROOT) + " on partition " + partition + ": " + detail;
    }
}
