package io.highwater.storage;

import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/** What a log's batches say about its transactions: how far all are decided, and which were aborted. */
final class TransactionIndex {
    /** Until this marker is committed, it may be cut off, and what was open before it is as good as open. */
    private record Unsettled(long markerOffset, long oldestOpenOffset) {}

    /** Where the open transactions begin. */
    private final NavigableSet<Long> open = new TreeSet<>();

    private final Deque<Unsettled> unsettled = new ArrayDeque<>(0);
    /** In the order of their markers. */
    private final List<AbortedTransaction> aborted = new ArrayList<>();

    /** Takes note of a stored batch, before the producers do. */
    void apply(ByteBuffer bytes, int at, Producers producers, long highWatermark) {
        if (!BatchFormat.hasAttribute(bytes, at, BatchFormat.TRANSACTIONAL_BIT)) {
            return;
        }
        long offset = BatchFormat.baseOffset(bytes, at);
        ProducerStatus producer = producers.status(bytes.getLong(at + BatchFormat.PRODUCER_ID));
        boolean marker = BatchFormat.hasAttribute(bytes, at, BatchFormat.CONTROL_BIT);
        if (producer == null || !producer.inTransaction()) {
            if (!marker) {
                open.add(offset);
            }
        } else if (marker) {
            settleBelow(highWatermark);
            unsettled.add(new Unsettled(offset, open.first()));
            open.remove(producer.transactionStartOffset());
            if (!Marker.read(bytes, at).commit()) {
                long stable = open.isEmpty() ? offset + 1 : open.first();
                aborted.add(new AbortedTransaction(producer.id(), producer.transactionStartOffset(), offset, stable));
            }
        }
    }

    /** Every transaction with a batch below this offset has its marker below the high watermark. */
    long stableOffset(long highWatermark) {
        settleBelow(highWatermark);
        if (!unsettled.isEmpty()) {
            return Math.min(highWatermark, unsettled.getFirst().oldestOpenOffset());
        }
        return open.isEmpty() ? highWatermark : Math.min(highWatermark, open.first());
    }

    /** Those that reach into the range, wherever their markers are. */
    List<AbortedTransaction> abortedBetween(long fromOffset, long endOffset) {
        List<AbortedTransaction> found = new ArrayList<>();
        for (AbortedTransaction one : aborted.subList(countBelow(fromOffset), aborted.size())) {
            if (one.firstOffset() < endOffset) {
                found.add(one);
            }
            if (one.stableOffset() >= endOffset) {
                break;
            }
        }
        return found;
    }

    void forgetBelow(long startOffset) {
        aborted.subList(0, countBelow(startOffset)).clear();
    }

    /** Goes back to an earlier end of the log, given the producers as they were there. */
    void rewindTo(long endOffset, Producers producers) {
        aborted.subList(countBelow(endOffset), aborted.size()).clear();
        unsettled.removeIf(one -> one.markerOffset() >= endOffset);
        takeOpenFrom(producers);
    }

    TransactionIndex copy() {
        TransactionIndex copy = new TransactionIndex();
        copy.open.addAll(open);
        copy.unsettled.addAll(unsettled);
        copy.aborted.addAll(aborted);
        return copy;
    }

    void writeTo(DataOutputStream out) throws IOException {
        out.writeInt(unsettled.size());
        for (Unsettled one : unsettled) {
            out.writeLong(one.markerOffset());
            out.writeLong(one.oldestOpenOffset());
        }
        out.writeInt(aborted.size());
        for (AbortedTransaction one : aborted) {
            out.writeLong(one.producerId());
            out.writeLong(one.firstOffset());
            out.writeLong(one.markerOffset());
            out.writeLong(one.stableOffset());
        }
    }

    static TransactionIndex readFrom(ByteBuffer in, Producers producers) {
        TransactionIndex index = new TransactionIndex();
        for (int left = in.getInt(); left > 0; left--) {
            index.unsettled.add(new Unsettled(in.getLong(), in.getLong()));
        }
        for (int left = in.getInt(); left > 0; left--) {
            index.aborted.add(new AbortedTransaction(in.getLong(), in.getLong(), in.getLong(), in.getLong()));
        }
        index.takeOpenFrom(producers);
        return index;
    }

    private void takeOpenFrom(Producers producers) {
        open.clear();
        producers.statuses().stream()
                .filter(ProducerStatus::inTransaction)
                .forEach(producer -> open.add(producer.transactionStartOffset()));
    }

    private void settleBelow(long highWatermark) {
        while (!unsettled.isEmpty() && unsettled.getFirst().markerOffset() < highWatermark) {
            unsettled.removeFirst();
        }
    }

    private int countBelow(long offset) {
        return Sorted.countLeading(aborted, one -> one.markerOffset() < offset);
    }
}
