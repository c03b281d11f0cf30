package io.highwater.admin.http;

import java.time.Duration;

/** When a request must have been answered, in monotonic time. */
public record Deadline(long nanos) {
    public static Deadline after(Duration limit) {
        return new Deadline(System.nanoTime() + limit.toNanos());
    }

    /** Never negative. */
    public Duration left() {
        return Duration.ofNanos(Math.max(0, nanos - System.nanoTime()));
    }

    public boolean passed() {
        return left().isZero();
    }
}
