package io.highwater.broker.loop;

import io.highwater.kit.NonBlockingLogs;
import java.io.UncheckedIOException;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ends the process when it can no longer be trusted. Its partitions then move to other brokers within a second, whereas
 * carrying on with half-changed state could acknowledge what is not safe.
 */
public final class FailStop {
    private static final Logger LOG = LoggerFactory.getLogger(FailStop.class);

    private FailStop() {}

    /** For a cause that the operator can act on. Skips the orderly shutdown, which needs what has just failed. */
    public static void halt(String reason) {
        LOG.error("The broker stops. {}", reason);
        NonBlockingLogs.flush();
        Runtime.getRuntime().halt(1);
    }

    public static void halt(Throwable cause) {
        try {
            LOG.error("The broker stops, because it failed in a way that it cannot recover from.", cause);
            NonBlockingLogs.flush();
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }

    /** Runs a task that must not fail. */
    public static void run(Runnable task) {
        try {
            task.run();
        } catch (UncheckedIOException e) {
            halt(String.valueOf(e.getMessage()));
        } catch (RuntimeException | Error e) {
            halt(e);
        }
    }

    /** An executor whose tasks must not fail. */
    public static Executor guard(Executor executor) {
        return task -> executor.execute(() -> run(task));
    }
}
