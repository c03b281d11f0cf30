package io.highwater.broker.replication;

/**
 * Keeps leadership from going in circles. Each time that a process is handed the partition and gives it back, it must
 * stay in the ISR twice as long before it is handed it again. A restart, or ten quiet minutes, clear its record.
 */
final class Cooldown {
    private static final long LONGEST_MILLIS = 60_000;
    private static final long FORGOTTEN_AFTER_MILLIS = 600_000;
    private static final int MOST_DOUBLINGS = 16;

    private int brokerId;
    private long brokerEpoch;
    private int leaderEpoch = -1;
    private long lastMillis;
    private int handovers;

    /** Attempts within one leadership count once. */
    void handingOver(Progress successor, int fromLeaderEpoch, long nowMillis) {
        if (fromLeaderEpoch != leaderEpoch) {
            handovers = Math.min(handoversTo(successor, nowMillis) + 1, MOST_DOUBLINGS);
            brokerId = successor.brokerId();
            brokerEpoch = successor.brokerEpoch();
            leaderEpoch = fromLeaderEpoch;
            lastMillis = nowMillis;
        }
    }

    /** For how long the replica must have been in the ISR before it leads. */
    long stretch(long usualMillis, Progress successor, long nowMillis) {
        return Math.max(usualMillis, Math.min(usualMillis << handoversTo(successor, nowMillis), LONGEST_MILLIS));
    }

    private int handoversTo(Progress successor, long nowMillis) {
        boolean same = successor.brokerId() == brokerId && successor.brokerEpoch() == brokerEpoch;
        return same && nowMillis - lastMillis < FORGOTTEN_AFTER_MILLIS ? handovers : 0;
    }
}
