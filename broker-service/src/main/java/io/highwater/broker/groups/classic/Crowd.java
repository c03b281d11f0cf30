package io.highwater.broker.groups.classic;

/**
 * Tells members that start together from one that starts alone. Whoever misses a generation costs the group another,
 * of which the others hear only at their next heartbeat, seconds later. So a generation waits while newcomers follow
 * closely on each other, and never for a single one.
 */
final class Crowd {
    /** A pause this long ends a crowd. */
    static final int PAUSE_MILLIS = 500;

    private static final long NEVER = Long.MIN_VALUE / 2;

    private long lastArrivalMillis = NEVER;
    private boolean several;

    void arrived(long nowMillis) {
        several = nowMillis - lastArrivalMillis < PAUSE_MILLIS;
        lastArrivalMillis = nowMillis;
    }

    /** How much longer another newcomer is to be expected. */
    long expectedForMillis(long nowMillis) {
        return several ? Math.max(0, lastArrivalMillis + PAUSE_MILLIS - nowMillis) : 0;
    }

    void forget() {
        lastArrivalMillis = NEVER;
        several = false;
    }
}
