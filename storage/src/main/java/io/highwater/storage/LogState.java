package io.highwater.storage;

import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a log's files hold, and what is derived from them. A checkpoint stores it in the catalog. */
final class LogState {
    static final long INTACT = Long.MAX_VALUE;

    /** The segments before the active one. The list is replaced, never changed, because readers share it. */
    List<Segment> closed = List.of();

    /** While it is empty, it has no file. */
    Segment active = Segment.empty(0);

    EpochHistory epochs = EpochHistory.EMPTY;
    Producers producers = new Producers();
    TransactionIndex transactions = new TransactionIndex();
    final CompactionState compaction = new CompactionState();

    /** The first segment may begin before it. */
    long startOffset;

    long highWatermark;

    /** The offset from which stored bytes cannot be trusted. */
    long damagedFrom = INTACT;

    boolean hasSetAside;

    /** The files may still hold what a truncation removed. */
    boolean cutPending;

    /** Journal entries for this log that lie before this position are reflected here. */
    long journalPosition;

    long endOffset() {
        return active.endOffset();
    }

    boolean isEmpty() {
        return closed.isEmpty() && active.sizeBytes() == 0;
    }

    long firstBaseOffset() {
        return first().baseOffset();
    }

    private Segment first() {
        return closed.isEmpty() ? active : closed.get(0);
    }

    boolean hasSegmentBelowStart() {
        return !isEmpty() && first().endOffset() <= startOffset;
    }

    /** Of the closed ones. The epoch of the last offset that goes is still known afterwards. */
    void dropSegmentsBelowStart() {
        closed = closed.stream()
                .filter(segment -> segment.endOffset() > startOffset)
                .toList();
        epochs = epochs.from(firstBaseOffset() - 1);
    }

    /** Puts a compacted segment in place of the closed ones whose offsets it covers. */
    void replaceSegments(Segment cleaned) {
        closed = closed.stream()
                .filter(old -> old.baseOffset() <= cleaned.baseOffset() || old.baseOffset() >= cleaned.endOffset())
                .map(old -> old.baseOffset() == cleaned.baseOffset() ? cleaned : old)
                .toList();
    }

    /** Makes it an empty log at the offset. */
    void restartAt(long offset, int epochBefore) {
        closed = List.of();
        active = Segment.empty(offset);
        epochs = EpochHistory.before(offset, epochBefore);
        producers = Producers.unknownBelow(offset);
        transactions = new TransactionIndex();
        startOffset = offset;
        highWatermark = offset;
        damagedFrom = damaged() ? offset : INTACT;
        compaction.compactedOffset = offset;
        compaction.unfilteredOffset = Long.MAX_VALUE;
    }

    /** If a segment begins at the offset: the one that ends there, or an empty one if that is gone. */
    Optional<Segment> placeAtBoundary(long offset) {
        return offset == firstBaseOffset()
                ? Optional.of(Segment.empty(offset))
                : closed.stream()
                        .filter(segment -> segment.endOffset() == offset)
                        .findFirst();
    }

    /** Whether it may be the place after some batch of this log. */
    boolean hasPlace(Segment place) {
        return place.sizeBytes() > 0 && segments().stream().anyMatch(place::fitsIn);
    }

    boolean damaged() {
        return damagedFrom != INTACT;
    }

    void markDamagedFrom(long offset) {
        damagedFrom = Math.min(damagedFrom, offset);
    }

    List<Segment> segments() {
        return Stream.concat(closed.stream(), Stream.of(active)).toList();
    }

    Set<Long> baseOffsets() {
        return segments().stream().map(Segment::baseOffset).collect(Collectors.toSet());
    }

    void roll() {
        closed = segments();
        active = Segment.empty(endOffset());
    }

    /** Returns what the batch ends, if it is an abort marker. */
    @Nullable
    AbortedTransaction apply(ByteBuffer bytes, int at, long uptimeMillis) {
        epochs = epochs.withBatch(BatchFormat.leaderEpoch(bytes, at), BatchFormat.baseOffset(bytes, at));
        producers.apply(bytes, at, uptimeMillis);
        active = active.withBatch(bytes, at, uptimeMillis);
        return transactions.apply(bytes, at, highWatermark);
    }

    /** Goes back to an earlier place in the log, given the producers as they were there. */
    void rewindTo(Segment place, Producers producersThen) {
        closed = closed.stream()
                .filter(segment -> segment.baseOffset() < place.baseOffset())
                .toList();
        active = place;
        epochs = epochs.below(place.endOffset());
        producers = producersThen;
        transactions.rewindTo(place.endOffset(), producers);
    }

    void writeTo(DataOutputStream out) throws IOException {
        out.writeLong(journalPosition);
        out.writeLong(startOffset);
        out.writeLong(highWatermark);
        out.writeLong(damagedFrom);
        out.writeBoolean(hasSetAside);
        out.writeBoolean(cutPending);
        compaction.writeTo(out);
        out.writeInt(closed.size());
        for (Segment segment : segments()) {
            segment.writeTo(out);
        }
        epochs.writeTo(out);
        producers.writeTo(out);
        transactions.writeTo(out);
    }

    static LogState readFrom(ByteBuffer in) {
        LogState state = new LogState();
        state.journalPosition = in.getLong();
        state.startOffset = in.getLong();
        state.highWatermark = in.getLong();
        state.damagedFrom = in.getLong();
        state.hasSetAside = in.get() != 0;
        state.cutPending = in.get() != 0;
        state.compaction.readFrom(in);
        List<Segment> closed = new ArrayList<>();
        for (int left = in.getInt(); left > 0; left--) {
            closed.add(Segment.readFrom(in));
        }
        state.closed = List.copyOf(closed);
        state.active = Segment.readFrom(in);
        state.epochs = EpochHistory.readFrom(in, state.endOffset());
        state.producers = Producers.readFrom(in, state.endOffset());
        state.transactions = TransactionIndex.readFrom(in, state.producers, state.endOffset());
        state.requireConsistent();
        return state;
    }

    private void requireConsistent() {
        long offset = firstBaseOffset();
        for (Segment segment : segments()) {
            Malformed.unless(segment.baseOffset() == offset, "a gap between segments");
            offset = segment.endOffset();
        }
        Malformed.unless(Malformed.rising(firstBaseOffset(), startOffset, endOffset()), "a log's start");
        Malformed.unless(Malformed.rising(startOffset, highWatermark, endOffset()), "a high watermark");
        Malformed.unless(damagedFrom >= 0 && Malformed.rising(journalPosition), "a place in a log");
        Malformed.unless(Malformed.rising(compaction.compactedOffset, endOffset()), "the end of what is compacted");
        Malformed.unless(
                compaction.swapPending == CompactionState.NO_SWAP
                        || closed.stream().anyMatch(segment -> segment.baseOffset() == compaction.swapPending),
                "a swap");
    }
}
