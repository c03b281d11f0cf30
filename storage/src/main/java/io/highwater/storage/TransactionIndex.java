package io.highwater.storage;

import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a log's batches say about its transactions: which are open, and how far all are decided. */
final class TransactionIndex {
    /** Beyond this many, markers share an entry. The stable offset then waits for the last of them. */
    private static final int MAX_UNSETTLED = 1024;

    /** Until this marker is committed, it may be cut off, and what was open before it is as good as open. */
    private record Unsettled(long markerOffset, long oldestOpenOffset) {}

    /** Where each producer's open transaction begins, the oldest first. */
    private final Map<Long, Long> open = new LinkedHashMap<>(2);

    private final Deque<Unsettled> unsettled = new ArrayDeque<>(0);

    /** Of a log that has these producers, and no marker that could be cut off. */
    static TransactionIndex of(Producers producers) {
        TransactionIndex index = new TransactionIndex();
        index.takeOpenFrom(producers);
        return index;
    }

    /** Takes note of a stored batch. For an abort marker, returns what it ends, even if that has no batch here. */
    @Nullable
    AbortedTransaction apply(ByteBuffer bytes, int at, long highWatermark) {
        if (!BatchFormat.hasAttribute(bytes, at, BatchFormat.TRANSACTIONAL_BIT)) {
            return null;
        }
        long offset = BatchFormat.baseOffset(bytes, at);
        long producerId = bytes.getLong(at + BatchFormat.PRODUCER_ID);
        if (!BatchFormat.hasAttribute(bytes, at, BatchFormat.CONTROL_BIT)) {
            open.putIfAbsent(producerId, offset);
            return null;
        }
        long oldest = oldestOpenOr(offset);
        Long first = open.remove(producerId);
        if (first != null) {
            settleBelow(highWatermark);
            boolean shares = unsettled.size() == MAX_UNSETTLED;
            unsettled.add(new Unsettled(offset, shares ? unsettled.removeLast().oldestOpenOffset() : oldest));
        }
        return Marker.isAbort(bytes, at)
                ? new AbortedTransaction(producerId, first == null ? offset : first, offset, oldestOpenOr(offset + 1))
                : null;
    }

    boolean anyOpen() {
        return !open.isEmpty();
    }

    /** Every transaction with a batch below this offset has its marker below the high watermark. */
    long stableOffset(long highWatermark) {
        settleBelow(highWatermark);
        return Math.min(
                highWatermark,
                unsettled.isEmpty()
                        ? oldestOpenOr(highWatermark)
                        : unsettled.getFirst().oldestOpenOffset());
    }

    /** Goes back to an earlier end of the log, given the producers as they were there. */
    void rewindTo(long endOffset, Producers producers) {
        long oldest = endOffset;
        while (!unsettled.isEmpty() && unsettled.getLast().markerOffset() >= endOffset) {
            oldest = unsettled.removeLast().oldestOpenOffset();
        }
        if (oldest < endOffset) {
            // The entry may have stood for markers that stay, too.
            unsettled.add(new Unsettled(endOffset - 1, oldest));
        }
        takeOpenFrom(producers);
    }

    TransactionIndex copy() {
        TransactionIndex copy = new TransactionIndex();
        copy.open.putAll(open);
        copy.unsettled.addAll(unsettled);
        return copy;
    }

    void writeTo(DataOutputStream out) throws IOException {
        out.writeInt(unsettled.size());
        for (Unsettled one : unsettled) {
            out.writeLong(one.markerOffset());
            out.writeLong(one.oldestOpenOffset());
        }
    }

    static TransactionIndex readFrom(ByteBuffer in, Producers producers, long endOffset) {
        TransactionIndex index = of(producers);
        int count = in.getInt();
        Malformed.unless(Malformed.rising(count, MAX_UNSETTLED), "a count of markers");
        for (; count > 0; count--) {
            Unsettled one = new Unsettled(in.getLong(), in.getLong());
            // One beyond the end would hold the stable offset back until the log got there.
            Malformed.unless(Malformed.rising(one.oldestOpenOffset(), one.markerOffset(), endOffset - 1), "a marker");
            index.unsettled.add(one);
        }
        return index;
    }

    private long oldestOpenOr(long otherwise) {
        return open.isEmpty() ? otherwise : open.values().iterator().next();
    }

    private void takeOpenFrom(Producers producers) {
        open.clear();
        producers.statuses().stream()
                .filter(ProducerStatus::inTransaction)
                .sorted(Comparator.comparingLong(ProducerStatus::transactionStartOffset))
                .forEach(producer -> open.put(producer.id(), producer.transactionStartOffset()));
    }

    private void settleBelow(long highWatermark) {
        while (!unsettled.isEmpty() && unsettled.getFirst().markerOffset() < highWatermark) {
            unsettled.removeFirst();
        }
    }
}
