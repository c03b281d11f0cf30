package io.highwater.storage;

import io.highwater.storage.disk.Disk;
import java.io.Closeable;
import java.io.IOException;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The actor that reads and rewrites segments for compaction, one log at a time, in short steps among the reads. It writes
 * only drafts, which nothing relies on, so its failure ends a pass and not the store.
 */
final class Cleaner implements Closeable {

    /**
     * What a pass works with.
     *
     * @param keyBytes the most heap for its keys
     * @param maxBatchBytes the largest batch that a follower's journal takes
     */
    record Tools(
            Disk disk,
            Headroom headroom,
            SegmentReader reader,
            ChunkPool pool,
            Supplier<UUID> secrets,
            long keyBytes,
            int maxBatchBytes) {

        /** How much is read in one step, and written at once. A whole number of blocks. */
        int stepBytes() {
            return (int) Math.max(Disk.BLOCK_BYTES, Math.min(1 << 20, Long.highestOneBit(keyBytes / 16)));
        }
    }

    sealed interface Report {}

    /** A synced draft, to replace the segments whose offsets it covers. The rest is for the {@link CompactionState}. */
    record Cleaned(
            CompactionPlan plan,
            Segment segment,
            SegmentIndex index,
            long compactedOffset,
            long tombstoneHorizon,
            long unfilteredOffset)
            implements Report {}

    record Ended(CompactionPlan plan, @Nullable Throwable failure) implements Report {}

    private final Tools tools;
    private final StoreStatus status;
    private final Actor actor;
    private final Queue<CompactionPlan> plans = new ConcurrentLinkedQueue<>();
    private final Queue<Report> reports = new ConcurrentLinkedQueue<>();
    private Runnable onReport = () -> {};
    private @Nullable CompactionPass pass;

    Cleaner(Tools tools, Executor executor, StoreStatus status) {
        this.tools = tools;
        this.status = status;
        actor = new Actor(executor, status, this::step);
    }

    void announceReportsTo(Runnable listener) {
        onReport = listener;
    }

    /** Only after the last pass has been reported as ended. */
    void start(CompactionPlan plan) {
        plans.add(plan);
        actor.wake();
    }

    @Nullable
    Report nextReport() {
        return reports.poll();
    }

    boolean hasReports() {
        return !reports.isEmpty();
    }

    private synchronized boolean step() {
        CompactionPlan plan = plans.peek();
        Now now = status.now();
        if (plan == null || now == null) {
            return false;
        }
        Throwable failure = null;
        try {
            if (pass == null) {
                pass = new CompactionPass(plan, tools, this::report);
            }
            if (plan.isCurrent() && pass.step(now)) {
                return true;
            }
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            failure = e;
        }
        try {
            close();
        } catch (IOException e) {
            failure = failure == null ? e : failure;
        }
        report(new Ended(plan, failure));
        return false;
    }

    private void report(Report report) {
        reports.add(report);
        onReport.run();
    }

    /** Waits for a step that is under way, and abandons the pass. */
    @Override
    public synchronized void close() throws IOException {
        plans.clear();
        CompactionPass abandoned = pass;
        pass = null;
        if (abandoned != null) {
            abandoned.close();
        }
    }
}
