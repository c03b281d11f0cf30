package io.highwater.benchmarks.workload;

import java.time.Duration;

/** The time since a moment. */
record Stopwatch(long startNanos) {

    static Stopwatch start() {
        return new Stopwatch(System.nanoTime());
    }

    Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - startNanos);
    }

    double millis() {
        return elapsed().toNanos() / 1e6;
    }
}
