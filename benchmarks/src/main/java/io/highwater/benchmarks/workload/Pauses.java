package io.highwater.benchmarks.workload;

/** The longest time without an acknowledgement, among the pauses that end after a fault began. */
final class Pauses {
    private long lastAckNanos;
    private long lastAcknowledged = -1;
    private long longestNanos;

    Pauses(long startNanos) {
        lastAckNanos = startNanos;
    }

    synchronized void faultBegins() {
        longestNanos = 0;
    }

    synchronized void acknowledged(long index, long nowNanos) {
        longestNanos = Math.max(longestNanos, nowNanos - lastAckNanos);
        lastAckNanos = nowNanos;
        lastAcknowledged = index;
    }

    synchronized boolean isAcknowledged(long index) {
        return lastAcknowledged >= index;
    }

    synchronized double longestSeconds() {
        return longestNanos / 1e9;
    }
}
