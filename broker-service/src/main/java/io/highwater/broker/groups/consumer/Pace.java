package io.highwater.broker.groups.consumer;

/**
 * Chooses the heartbeat interval. One change is mostly followed by more, and each step of it waits for someone's
 * heartbeat. So members are called back quickly after a change, and less often as the calm lasts.
 */
final class Pace {
    static final int HURRIED_MILLIS = 50;
    static final int CALM_MILLIS = 1000;

    private final long longestMillis;
    private long stirredMillis;

    Pace(long sessionMillis, long nowMillis) {
        longestMillis = sessionMillis / 3;
        stirredMillis = nowMillis;
    }

    void stirred(long nowMillis) {
        stirredMillis = nowMillis;
    }

    int intervalMillis(int members, long nowMillis) {
        long wanted = Math.min((nowMillis - stirredMillis) / 2, CALM_MILLIS);
        // So that no group sends much over a thousand heartbeats a second.
        long shortest = Math.max(HURRIED_MILLIS, members);
        return (int) Math.min(Math.max(wanted, shortest), longestMillis);
    }
}
