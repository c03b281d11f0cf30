package io.highwater.benchmarks.workload;

import java.util.Arrays;

/** The longest time that any one partition went without an acknowledgement, from the start of a fault on. */
final class Pauses {
    private final long[] lastAckNanos;
    private final long[] lastAcknowledged;
    private long longestNanos;

    Pauses(int partitions) {
        lastAckNanos = new long[partitions];
        lastAcknowledged = new long[partitions];
        Arrays.fill(lastAcknowledged, -1);
    }

    synchronized void faultBegins(long nowNanos) {
        Arrays.fill(lastAckNanos, nowNanos);
        longestNanos = 0;
    }

    synchronized void acknowledged(int partition, long index, long nowNanos) {
        longestNanos = Math.max(longestNanos, nowNanos - lastAckNanos[partition]);
        lastAckNanos[partition] = nowNanos;
        lastAcknowledged[partition] = Math.max(lastAcknowledged[partition], index);
    }

    /** Whether every partition has acknowledged this record or a later one. */
    synchronized boolean allReached(long index) {
        return Arrays.stream(lastAcknowledged).allMatch(last -> last >= index);
    }

    synchronized double longestSeconds() {
        return longestNanos / 1e9;
    }
}
