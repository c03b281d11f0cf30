package io.highwater.broker.replication;

/** For how long a follower that was put out for slowness must keep up before it may return. Doubles with each relapse. */
final class Probation {
    private static final long FIRST_MILLIS = 1_000;
    private static final long LONGEST_MILLIS = 60_000;
    private static final long FORGOTTEN_AFTER_MILLIS = 600_000;

    private long lengthMillis;
    private long endsMillis;

    void begin(long nowMillis) {
        boolean relapse = lengthMillis > 0 && nowMillis - endsMillis < FORGOTTEN_AFTER_MILLIS;
        lengthMillis = relapse ? Math.min(2 * lengthMillis, LONGEST_MILLIS) : FIRST_MILLIS;
        endsMillis = nowMillis + lengthMillis;
    }

    /** The follower is late again, so a probation that is running starts over. */
    void restart(long nowMillis) {
        if (running(nowMillis)) {
            endsMillis = nowMillis + lengthMillis;
        }
    }

    boolean running(long nowMillis) {
        return nowMillis < endsMillis;
    }

    void forgive() {
        lengthMillis = 0;
        endsMillis = 0;
    }
}
