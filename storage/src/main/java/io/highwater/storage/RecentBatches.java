package io.highwater.storage;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The last batches of one log, as far as they are in the tail. They are consecutive, and end where the log does. */
final class RecentBatches {
    private List<Change.Append> batches = new ArrayList<>();

    /** Those before this index have left the tail. */
    private int first;

    private long maxEarlierTimestamp = BatchFormat.NO_TIMESTAMP;

    private final RecentAborts aborts = new RecentAborts();

    /** @param aborted what it ends, if it is an abort marker */
    void add(Change.Append batch, @Nullable AbortedTransaction aborted) {
        batches.add(batch);
        if (aborted != null) {
            aborts.add(aborted);
        }
    }

    /** Those that its markers end. The list stays as it is. */
    List<AbortedTransaction> aborts() {
        return aborts.view();
    }

    /** No record before the tail has a later one. */
    long maxEarlierTimestamp() {
        return maxEarlierTimestamp;
    }

    /** @param maxTimestamp of the records in the files */
    void clear(long maxTimestamp) {
        maxEarlierTimestamp = maxTimestamp;
        batches = new ArrayList<>();
        first = 0;
        aborts.forgetBelow(Long.MAX_VALUE);
    }

    void evict(Chunk chunk) {
        while (first < batches.size() && batches.get(first).chunk() == chunk) {
            evictFirst();
        }
        forgetEvicted(chunk.isLarge());
    }

    /** Leaves the batches that end at or before the offset to the files. */
    void evictUpTo(long endOffset) {
        while (first < batches.size() && batches.get(first).endOffset() <= endOffset) {
            evictFirst();
        }
        forgetEvicted(true);
    }

    private void evictFirst() {
        maxEarlierTimestamp = Math.max(maxEarlierTimestamp, batches.get(first++).maxTimestamp());
    }

    /** A batch that stays in the list keeps its chunk from being collected, when the pool has long dropped it. */
    private void forgetEvicted(boolean atOnce) {
        aborts.forgetBelow(startOffset(Long.MAX_VALUE));
        if (first > (atOnce ? 0 : batches.size() / 2)) {
            batches = new ArrayList<>(batches.subList(first, batches.size()));
            first = 0;
        }
    }

    /** The offset below which batches are only in the files. */
    long startOffset(long logEndOffset) {
        return first < batches.size() ? batches.get(first).baseOffset() : logEndOffset;
    }

    /** Those that end after the first offset, and at or before the second; valid until the next change. */
    List<Change.Append> between(long startOffset, long endOffset) {
        int from = Math.max(first, countEndingBy(startOffset));
        return batches.subList(from, Math.max(from, countEndingBy(endOffset)));
    }

    private int countEndingBy(long offset) {
        return Sorted.countLeading(batches, batch -> batch.endOffset() <= offset);
    }

    /** As {@link PartitionLog#read}, for an offset that is in the tail. Neighbours in a chunk share one buffer. */
    SharedBatches read(long fromOffset, long endOffset, int maxBytes, boolean atLeastOne) {
        int from = countEndingBy(fromOffset);
        int to = from;
        long size = 0;
        while (to < batches.size() && batches.get(to).endOffset() <= endOffset) {
            long grown = size + batches.get(to).sizeBytes();
            if (grown > maxBytes && !(atLeastOne && to == from)) {
                break;
            }
            size = grown;
            to++;
        }
        if (to == from) {
            return SharedBatches.none(fromOffset);
        }
        List<ByteBuffer> buffers = new ArrayList<>(2);
        List<Chunk> chunks = new ArrayList<>(2);
        for (int i = from; i < to; ) {
            Change.Append start = batches.get(i);
            int end = start.position();
            for (;
                    i < to
                            && batches.get(i).chunk() == start.chunk()
                            && batches.get(i).position() == end;
                    i++) {
                end += batches.get(i).sizeBytes();
            }
            buffers.add(start.chunk().bytes().slice(start.position(), end - start.position()));
            if (chunks.isEmpty() || !chunks.get(chunks.size() - 1).isSameMemoryAs(start.chunk())) {
                chunks.add(start.chunk().retain());
            }
        }
        return new SharedBatches(
                buffers, chunks, (int) size, batches.get(to - 1).endOffset());
    }
}
