package io.highwater.storage;

import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Whether a store still works, and how long it has run. Safe on any thread. */
final class StoreStatus {
    private static final Logger LOG = LoggerFactory.getLogger(StoreStatus.class);
    private static final long NEVER = Long.MIN_VALUE;

    /** Leaves the clock room to run without passing what a checkpoint may hold. */
    private static final long MOST_RESUMED_MILLIS = Malformed.LIMIT / 2;

    private final Consumer<Throwable> onDiskFailure;
    private final AtomicBoolean failed = new AtomicBoolean();
    private final AtomicBoolean closed = new AtomicBoolean();
    private final AtomicLong uptimeMillis = new AtomicLong();
    private long lastTickMillis = NEVER;
    private volatile @Nullable Now now;

    StoreStatus(Consumer<Throwable> onDiskFailure) {
        this.onDiskFailure = onDiskFailure;
    }

    boolean running() {
        return !failed.get() && !closed.get();
    }

    boolean failed() {
        return failed.get();
    }

    /** For good: after a failed sync the disk may claim anything, so nothing is tried again. */
    void fail(Throwable cause) {
        if (failed.compareAndSet(false, true)) {
            onDiskFailure.accept(cause);
        }
    }

    /** Returns false if it was closed before. */
    boolean close() {
        return closed.compareAndSet(false, true);
    }

    /** Returns false if the task will not run, as happens while the broker stops. */
    boolean post(Executor executor, Runnable task) {
        if (!running()) {
            return false;
        }
        try {
            executor.execute(task);
            return true;
        } catch (RejectedExecutionException e) {
            LOG.debug("An executor stopped before the store was closed", e);
            return false;
        }
    }

    /** The time that this store has been ticking, over all its starts. */
    long uptimeMillis() {
        return uptimeMillis.get();
    }

    void resumeAt(long storedUptimeMillis) {
        uptimeMillis.set(Math.min(storedUptimeMillis, MOST_RESUMED_MILLIS));
    }

    /** Null until the first tick. */
    @Nullable
    Now now() {
        return now;
    }

    synchronized void tick(long nowMillis, long wallClockMillis) {
        if (nowMillis > lastTickMillis) {
            uptimeMillis.addAndGet(lastTickMillis == NEVER ? 0 : nowMillis - lastTickMillis);
            lastTickMillis = nowMillis;
        }
        now = new Now(uptimeMillis.get(), wallClockMillis);
    }
}
