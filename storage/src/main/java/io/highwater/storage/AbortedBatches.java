package io.highwater.storage;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Tells a pass of compaction which batches belong to aborted transactions. It holds those of one window of offsets. */
final class AbortedBatches {
    private static final int WINDOW_OFFSETS = 16_384;

    private final CompactionPlan plan;
    private final SegmentReader reader;

    /** For each producer, from the first offsets of its transactions to their markers. */
    private final Map<Long, NavigableMap<Long, Long>> spans = new HashMap<>();

    private long windowStart;
    private long windowEnd;

    AbortedBatches(CompactionPlan plan, SegmentReader reader) {
        this.plan = plan;
        this.reader = reader;
    }

    boolean includes(ByteBuffer batch) throws IOException {
        if (!BatchFormat.hasAttribute(batch, 0, BatchFormat.TRANSACTIONAL_BIT)) {
            return false;
        }
        long offset = BatchFormat.baseOffset(batch, 0);
        if (offset < windowStart || offset >= windowEnd) {
            // The part that is compacted already adds none, however long it is.
            load(offset, Math.max(offset, plan.dirtyOffset()) + WINDOW_OFFSETS);
        }
        NavigableMap<Long, Long> ofProducer = spans.get(batch.getLong(BatchFormat.PRODUCER_ID));
        Map.Entry<Long, Long> span = ofProducer == null ? null : ofProducer.floorEntry(offset);
        return span != null && offset < span.getValue();
    }

    /** From the files as they are now, since the pass itself replaces those that it began with. */
    private void load(long fromOffset, long endOffset) throws IOException {
        StoredLog log = plan.log();
        List<AbortedTransaction> aborted = log.readSettled(
                files -> {
                    AbortSearch search = new AbortSearch(fromOffset, endOffset);
                    reader.aborts(log, files).search(search);
                    return search.found();
                },
                outdated -> {});
        spans.clear();
        for (AbortedTransaction one : aborted) {
            spans.computeIfAbsent(one.producerId(), id -> new TreeMap<>()).put(one.firstOffset(), one.markerOffset());
        }
        windowStart = fromOffset;
        windowEnd = endOffset;
    }
}
