package io.highwater.systemtests.simulation;

import io.highwater.metadata.PartitionId;
import io.highwater.storage.Appended;
import io.highwater.storage.Batches;
import io.highwater.storage.PartitionLog;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One broker's copy of a partition as it was last seen. It outlives the broker's process, as its disk does. Its entries
 * are the batches as they were written, deleted and compacted ones included.
 */
final class WatchedReplica {
    private final PartitionId partition;
    private final int brokerId;
    private final History history;
    private final Trace trace;
    private final List<History.Entry> entries = new ArrayList<>();
    private final List<Long> cuts = new ArrayList<>();
    private int committedCount;
    private long startOffset;
    private long endOffset;
    private long syncedOffset;
    private long highWatermark;
    private boolean damaged;

    /** From when a bit is flipped in its files until a repair has cut that away. */
    private boolean spoiled;

    /** Logs that it has deleted. A crash can bring one back, until its successor has synced something. */
    private final List<List<History.Entry>> deleted = new ArrayList<>();

    private boolean deletedOneSpoiled;

    WatchedReplica(PartitionId partition, int brokerId, History history, Trace trace) {
        this.partition = partition;
        this.brokerId = brokerId;
        this.history = history;
        this.trace = trace;
    }

    List<Long> cuts() {
        return cuts;
    }

    boolean spoiled() {
        return spoiled;
    }

    /** Whether it is spoiled, or a crash could make it so. */
    boolean maySpoil() {
        return spoiled || deletedOneSpoiled;
    }

    void dropped() {
        trace.note(partition, "broker %d deletes its log, which ended at %d", brokerId, endOffset);
        deleted.add(List.copyOf(entries));
        deletedOneSpoiled |= spoiled;
        cutTo(0);
        forgetOffsets();
    }

    void spoil() {
        spoiled = true;
    }

    /** Takes in what changed in the last step, and says whether anything did. */
    boolean observe(PartitionLog log) {
        if (log.endOffset() == endOffset
                && log.startOffset() == startOffset
                && log.syncedOffset() == syncedOffset
                && log.highWatermark() == highWatermark
                && log.damaged() == damaged) {
            return false;
        }
        boolean empty = log.startOffset() == log.endOffset();
        if (log.highWatermark() < highWatermark && !spoiled && !empty) {
            throw violation("lowered its high watermark from %d to %d", highWatermark, log.highWatermark());
        }
        if (log.startOffset() < startOffset && !empty) {
            throw violation("lowered its log start from %d to %d", startOffset, log.startOffset());
        }
        // A restart can clear the mark too, by losing it, but then the flipped bit is still there.
        spoiled &= !damaged || log.damaged();
        if (log.endOffset() < endOffset) {
            trace.note(partition, "broker %d cuts its log from %d to %d", brokerId, endOffset, log.endOffset());
            cuts.add(log.endOffset());
            cutTo(log.endOffset());
        }
        if (empty) {
            startOverAt(log.endOffset());
        }
        while (endOffset < log.endOffset()) {
            takeInAppends(log);
        }
        if (log.syncedOffset() > Math.max(syncedOffset, log.startOffset())) {
            forgetDeleted();
        }
        takeInOffsets(log);
        return true;
    }

    /** @param log null if recovery found none */
    void recovered(@Nullable PartitionLog log) {
        long recoveredOffset = log == null ? 0 : log.endOffset();
        trace.note(
                partition,
                "broker %d had %d, synced %d, recovers %d",
                brokerId,
                endOffset,
                syncedOffset,
                recoveredOffset);
        if (log != null) {
            reviveIfDeleted(log);
        }
        forgetDeleted();
        cutTo(recoveredOffset);
        if (log == null) {
            forgetOffsets();
        } else if (log.startOffset() == recoveredOffset) {
            startOverAt(recoveredOffset);
            takeInOffsets(log);
        } else if (endOffset != recoveredOffset || log.lastEpoch() != lastEpoch()) {
            throw violation(
                    "recovered a log that it never had, up to %d in epoch %d", recoveredOffset, log.lastEpoch());
        } else {
            takeInOffsets(log);
        }
    }

    /** An acknowledged batch is where the producer was told, and as safe as it asked for. */
    void acknowledged(Write write, Appended appended) {
        int index = History.countEndingBy(entries, appended.baseOffset());
        if (index == entries.size()
                || entries.get(index).batch.baseOffset() != appended.baseOffset()
                || entries.get(index).batch.checksum() != write.checksum()) {
            throw violation("acknowledged a batch at %d that it does not have there", appended.baseOffset());
        }
        long safeOffset = switch (write.acks()) {
            case NONE -> endOffset;
            case LEADER -> syncedOffset;
            case ALL -> highWatermark;
        };
        if (appended.endOffset() > safeOffset) {
            throw violation(
                    "acknowledged %s under acks %s, but is safe only up to %d",
                    entries.get(index).batch, write.acks(), safeOffset);
        }
    }

    /** A replica that may be elected has everything committed and nothing deleted, unless it knows of damage. */
    void requireComplete() {
        List<History.Entry> committed = history.committed();
        if (committed.isEmpty() || damaged) {
            return;
        }
        if (startOffset < history.removals.confirmedOffset()) {
            throw violation(
                    "may be elected, but starts at %d, though everything before %d was deleted",
                    startOffset, history.removals.confirmedOffset());
        }
        History.Entry last = committed.get(committed.size() - 1);
        if (entries.size() < committed.size()
                || entries.get(committed.size() - 1) != last
                || syncedOffset < last.batch.endOffset()) {
            throw violation(
                    "may be elected, but lacks the committed %s: its log ends at %d and is synced up to %d",
                    last.batch, endOffset, syncedOffset);
        }
    }

    private void reviveIfDeleted(PartitionLog log) {
        spoiled |= deletedOneSpoiled;
        for (List<History.Entry> old : deleted) {
            if (!reaches(entries, log) && reaches(old, log)) {
                cutTo(0);
                entries.addAll(old);
            }
        }
    }

    private static boolean reaches(List<History.Entry> entries, PartitionLog log) {
        int count = History.countEndingBy(entries, log.endOffset());
        Batch last = count == 0 ? null : entries.get(count - 1).batch;
        return last != null && last.endOffset() == log.endOffset() && last.leaderEpoch() == log.lastEpoch();
    }

    private void forgetDeleted() {
        deleted.clear();
        deletedOneSpoiled = false;
    }

    private void forgetOffsets() {
        startOffset = 0;
        syncedOffset = 0;
        highWatermark = 0;
        damaged = false;
        spoiled = false;
    }

    /** What was just appended is still in memory, so reading it neither waits nor disturbs the run. */
    private void takeInAppends(PartitionLog log) {
        long before = endOffset;
        Consumer<Batches> take = batches -> {
            for (Batch batch : Batch.decode(CopiedBatches.of(batches).bytes())) {
                if (history.isCommitted(batch)) {
                    catchUpTo(batch.endOffset());
                } else {
                    entries.add(history.stored(brokerId, batch, last()));
                    endOffset = batch.endOffset();
                }
            }
        };
        log.read(before, log.endOffset(), Integer.MAX_VALUE, true, new Answer<>(take, refusal -> {}));
        if (endOffset == before) {
            throw violation("cannot read what it has just appended at %d", before);
        }
    }

    /** An empty log stands for everything committed below its offset. */
    private void startOverAt(long offset) {
        if (offset > history.committedOffset()) {
            throw violation("starts at %d, which is not committed", offset);
        }
        if (offset > endOffset) {
            trace.note(partition, "broker %d discards its log, which ended at %d, for %d", brokerId, endOffset, offset);
        }
        cutTo(0);
        catchUpTo(offset);
    }

    private void catchUpTo(long offset) {
        List<History.Entry> committed = history.committed();
        if (!entries.isEmpty() && (entries.size() > committed.size() || committed.get(entries.size() - 1) != last())) {
            throw violation("stored committed batches after %s, which is not committed", last().batch);
        }
        entries.addAll(committed.subList(entries.size(), History.countEndingBy(committed, offset)));
        endOffset = offset;
    }

    private void takeInOffsets(PartitionLog log) {
        if (log.damaged() != damaged) {
            trace.note(
                    partition,
                    log.damaged() ? "broker %d finds damage" : "broker %d is no longer marked as damaged",
                    brokerId);
            if (log.damaged() && !spoiled) {
                throw violation("reports damage, though nothing damaged its files");
            }
        }
        damaged = log.damaged();
        startOffset = log.startOffset();
        syncedOffset = log.syncedOffset();
        highWatermark = log.highWatermark();
        trace.detail(
                partition,
                "broker %d: start %d, LEO %d in epoch %d, synced %d, HW %d",
                brokerId,
                startOffset,
                endOffset,
                lastEpoch(),
                syncedOffset,
                highWatermark);
        if (log.startOffset() > highWatermark || Math.max(highWatermark, syncedOffset) > endOffset) {
            throw violation("has its offsets out of order; its log starts at %d", log.startOffset());
        }
        while (committedCount < entries.size()
                && entries.get(committedCount).batch.baseOffset() < highWatermark) {
            history.commit(brokerId, committedCount, entries.get(committedCount));
            committedCount++;
        }
        history.removals.startsAt(brokerId, startOffset, history);
    }

    private void cutTo(long offset) {
        entries.subList(History.countEndingBy(entries, offset), entries.size()).clear();
        endOffset = entries.isEmpty() ? 0 : last().batch.endOffset();
        committedCount = Math.min(committedCount, entries.size());
    }

    private History.@Nullable Entry last() {
        return entries.isEmpty() ? null : entries.get(entries.size() - 1);
    }

    private int lastEpoch() {
        return entries.isEmpty() ? PartitionLog.NO_EPOCH : last().batch.leaderEpoch();
    }

    private Violation violation(String format, Object... values) {
        return new Violation(partition, "broker " + brokerId + " " + format, values);
    }
}
