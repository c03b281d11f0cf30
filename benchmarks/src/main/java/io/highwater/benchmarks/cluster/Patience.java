package io.highwater.benchmarks.cluster;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;

/** Waiting, always with a limit and with words for what did not happen. */
public final class Patience {
    /** Longer than the client's own delivery timeout, so that its error is the one reported. */
    public static final Duration LIMIT = Duration.ofSeconds(150);

    private static final Duration POLL = Duration.ofMillis(100);

    private Patience() {}

    public static void until(String what, BooleanSupplier condition) {
        until(what, POLL, condition);
    }

    public static void until(String what, Duration interval, BooleanSupplier condition) {
        long deadline = System.nanoTime() + LIMIT.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                throw gaveUp(what);
            }
            pause(interval);
        }
    }

    public static <T> T get(String what, Future<T> future) {
        try {
            return future.get(LIMIT.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw new BenchmarkFailure("Failed waiting for " + what, Objects.requireNonNullElse(e.getCause(), e));
        } catch (TimeoutException e) {
            throw gaveUp(what);
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    public static void pause(Duration time) {
        try {
            Thread.sleep(time.toMillis());
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    public static BenchmarkFailure gaveUp(String what) {
        return new BenchmarkFailure("Gave up waiting for " + what + " after " + LIMIT.toSeconds() + " s");
    }

    private static BenchmarkFailure interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new BenchmarkFailure("Interrupted", cause);
    }
}
