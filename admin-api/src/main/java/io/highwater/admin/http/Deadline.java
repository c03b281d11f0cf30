package io.highwater.admin.http;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** When a request must have been answered, in monotonic time. */
public record Deadline(long nanos) {
    private static final Duration RETRY_PAUSE = Duration.ofMillis(25);

    public static Deadline after(Duration limit) {
        return new Deadline(System.nanoTime() + limit.toNanos());
    }

    /** Never negative. */
    public Duration left() {
        return Duration.ofNanos(Math.max(0, nanos - System.nanoTime()));
    }

    /** Pauses before another try, and returns whether there is time for one. */
    public boolean awaitRetry() {
        LockSupport.parkNanos(Math.min(RETRY_PAUSE.toNanos(), left().toNanos()));
        return !passed() && !Thread.currentThread().isInterrupted();
    }

    public boolean passed() {
        return left().isZero();
    }
}
