package io.highwater.storage;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Tells compaction which batches belong to aborted transactions. Their markers count among them. */
final class AbortedBatches {
    /** For each producer, from the first offsets of its transactions to their markers. */
    private final Map<Long, NavigableMap<Long, Long>> spans = new HashMap<>();

    AbortedBatches(List<AbortedTransaction> transactions) {
        for (AbortedTransaction one : transactions) {
            spans.computeIfAbsent(one.producerId(), id -> new TreeMap<>()).put(one.firstOffset(), one.markerOffset());
        }
    }

    boolean includes(ByteBuffer batch) {
        NavigableMap<Long, Long> ofProducer = spans.get(batch.getLong(BatchFormat.PRODUCER_ID));
        long offset = BatchFormat.baseOffset(batch, 0);
        Map.Entry<Long, Long> span = ofProducer == null ? null : ofProducer.floorEntry(offset);
        return span != null && offset <= span.getValue();
    }
}
