package io.highwater.storage;

/**
 * One reading of a store's two clocks. Its methods give the time that is left to wait, which is zero or less once it has
 * passed.
 *
 * @param uptimeMillis the time that the store has run, over all its starts
 */
record Now(long uptimeMillis, long wallClockMillis) {
    static final long NEVER = Long.MAX_VALUE;

    long untilUptime(long sinceUptimeMillis, long spanMillis) {
        return until(after(sinceUptimeMillis, spanMillis), uptimeMillis);
    }

    long untilWallClock(long timestamp, long spanMillis) {
        return until(after(timestamp, spanMillis), wallClockMillis);
    }

    /** Until a record has that age. One without a timestamp is as old as its write. */
    long untilAged(long timestamp, long writtenUptimeMillis, long ageMillis) {
        return timestamp < 0 ? untilUptime(writtenUptimeMillis, ageMillis) : untilWallClock(timestamp, ageMillis);
    }

    /** Changes only when the wall clock is set. */
    long skewMillis() {
        return wallClockMillis - uptimeMillis;
    }

    static long after(long millis, long spanMillis) {
        return spanMillis > 0 && millis > NEVER - spanMillis ? NEVER : millis + spanMillis;
    }

    private static long until(long thenMillis, long nowMillis) {
        return thenMillis == NEVER ? NEVER : thenMillis - nowMillis;
    }
}
