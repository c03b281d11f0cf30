package io.highwater.benchmarks.workload;

import java.util.concurrent.locks.LockSupport;

/** When each record of a fixed-rate load is due, whatever became of those before it. */
record Timetable(long startNanos, int recordsPerSecond) {

    long dueNanos(long index) {
        return startNanos + index * 1_000_000_000L / recordsPerSecond;
    }

    /** Sleeps and never spins: the brokers need the cores. */
    void awaitTurn(long index) {
        long due = dueNanos(index);
        for (long left = due - System.nanoTime(); left > 0; left = due - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }
}
