package io.highwater.systemtests.chaos;

import java.util.Locale;

/** Something in a history that must never happen. */
record Anomaly(Kind kind, String place, String detail) {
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
        DIVERGED,
        ABORTED_READ,
        EARLY_READ,
        PARTIAL,
        SKIPPED,
        UNBALANCED,
        UNFENCED,
        STUCK;

        String label() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }

    @Override
    public String toString() {
        return kind.label() + " " + place + ": " + detail;
    }
}
