package io.highwater.broker.replication;

/**
 * The bounds that replication works within.
 *
 * @param maxLagMillis a follower that is behind for longer leaves the ISR, whatever the others do
 * @param slowMillis a replica that alone holds up commits for this long leaves the ISR
 * @param preferredLeaderMillis how long the preferred replica must be back in the ISR before it leads again
 * @param windowBytes how much a leader may send on a stream before the follower has taken it in
 */
public record ReplicationLimits(long maxLagMillis, long slowMillis, long preferredLeaderMillis, int windowBytes) {
    /** How soon an unanswered command or a closed stream is tried again. */
    static final long RETRY_MILLIS = 60;

    /** The lag up to which a replica counts as keeping up. */
    long timelyMillis() {
        return slowMillis / 4;
    }
}
