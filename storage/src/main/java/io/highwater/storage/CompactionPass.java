package io.highwater.storage;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One pass over a log. First it notes the last offset of each key in the dirty part, until its table is full. Then it
 * copies the log from its beginning to that point, without the records that those supersede.
 */
final class CompactionPass implements Closeable {
    private final CompactionPlan plan;
    private final Cleaner.Tools tools;
    private final Consumer<Cleaner.Cleaned> results;
    private final LatestOffsets latest;
    private final AbortedBatches aborted;

    /** The index of the segment that is being read. */
    private int current;

    private @Nullable SegmentCursor cursor;
    private @Nullable SegmentDraft draft;

    /** Null while keys are being noted. */
    private @Nullable BatchFilter filter;

    CompactionPass(CompactionPlan plan, Cleaner.Tools tools, Consumer<Cleaner.Cleaned> results) {
        this.plan = plan;
        this.tools = tools;
        this.results = results;
        latest = new LatestOffsets(
                plan.dirtyOffset(), tools.keyBytes(), tools.secrets().get());
        aborted = new AbortedBatches(plan, tools.reader());
        current = Sorted.countLeading(plan.segments(), segment -> segment.endOffset() <= plan.dirtyOffset());
    }

    /** Returns whether there is more to do. */
    boolean step(Now now) throws IOException {
        if (filter != null) {
            return copySome(filter, now);
        }
        if (current == plan.segments().size()) {
            beginCopying(plan.endOffset());
        } else {
            noteSomeKeys();
        }
        return true;
    }

    private void noteSomeKeys() throws IOException {
        SegmentCursor batches = open(plan.dirtyOffset());
        for (int leftBytes = tools.stepBytes(); leftBytes > 0; ) {
            if (!batches.next()) {
                leaveSegment();
                return;
            }
            ByteBuffer batch = batches.batch();
            leftBytes -= batch.limit();
            long notedEnd = noteKeys(batch);
            if (notedEnd < batches.passed().endOffset()) {
                leaveSegment();
                beginCopying(notedEnd);
                return;
            }
        }
    }

    /** Returns the offset of the first record that found no room, or else the batch's end. */
    private long noteKeys(ByteBuffer batch) throws IOException {
        if (BatchFormat.hasAttribute(batch, 0, BatchFormat.CONTROL_BIT) || aborted.includes(batch)) {
            return BatchFormat.endOffset(batch, 0);
        }
        try (RecordCursor records = new RecordCursor(batch, Long.MAX_VALUE)) {
            for (int left = BatchFormat.recordCount(batch, 0); left > 0; left--) {
                records.next(latest.newKey());
                long offset = BatchFormat.baseOffset(batch, 0) + records.offsetDelta();
                if (offset >= plan.dirtyOffset() && records.hasKey() && !latest.note(offset)) {
                    return offset;
                }
            }
        }
        return BatchFormat.endOffset(batch, 0);
    }

    private void beginCopying(long notedEnd) {
        filter = new BatchFilter(
                plan, aborted, latest, notedEnd, new BatchRewriter(tools.pool(), tools.maxBatchBytes()));
        current = 0;
    }

    private boolean copySome(BatchFilter batchFilter, Now now) throws IOException {
        Segment source = plan.segments().get(current);
        if (draft == null) {
            draft = SegmentDraft.create(plan, tools, source.baseOffset());
            if (draft == null) {
                return false;
            }
        }
        if (cursor == null) {
            draft.beginSource(source);
        }
        SegmentCursor batches = open(source.baseOffset());
        for (int leftBytes = tools.stepBytes(); leftBytes > 0; ) {
            if (!batches.next()) {
                return finishSource(batchFilter, draft);
            }
            ByteBuffer batch = batches.batch();
            leftBytes -= batch.limit();
            batchFilter.copy(batch, draft, now.wallClockMillis());
        }
        return true;
    }

    private boolean finishSource(BatchFilter batchFilter, SegmentDraft target) throws IOException {
        leaveSegment();
        boolean more =
                current < plan.segments().size() && plan.segments().get(current).baseOffset() < batchFilter.notedEnd();
        if (!more
                || !plan.rules()
                        .merges(
                                target.kept(),
                                target.hasRecords(),
                                plan.segments().get(current))) {
            Segment cleaned = target.finish();
            draft = null;
            results.accept(new Cleaner.Cleaned(
                    plan,
                    cleaned,
                    target.index(),
                    Math.min(cleaned.endOffset(), batchFilter.notedEnd()),
                    batchFilter.tombstoneHorizon(),
                    batchFilter.unfilteredOffset()));
        }
        return more;
    }

    /** The current segment's cursor. A new one begins at or shortly before the offset. */
    private SegmentCursor open(long fromOffset) throws IOException {
        if (cursor == null) {
            StoredLog log = plan.log();
            Segment segment = plan.segments().get(current);
            Segment from = fromOffset <= segment.baseOffset()
                    ? Segment.empty(segment.baseOffset())
                    : tools.reader().seek(log, plan.extent(), segment, prefix -> prefix.endOffset() <= fromOffset);
            cursor = tools.reader().scan(log.files, from, segment, plan.extent().epochs());
        }
        return cursor;
    }

    private void leaveSegment() throws IOException {
        SegmentCursor left = cursor;
        cursor = null;
        current++;
        if (left != null) {
            left.close();
        }
    }

    @Override
    public void close() throws IOException {
        try {
            leaveSegment();
        } finally {
            if (draft != null) {
                draft.abandon();
            }
        }
    }
}
