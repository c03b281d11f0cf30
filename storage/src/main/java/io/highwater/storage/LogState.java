package io.highwater.storage;

import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What a log's files hold, and what is derived from them. A checkpoint stores it in the catalog. */
final class LogState {
    static final long INTACT = Long.MAX_VALUE;

    /** The segments before the active one. The list is replaced, never changed, because readers share it. */
    List<Segment> closed = List.of();

    /** Empty only while the whole log is. */
    Segment active = Segment.empty(0);

    EpochHistory epochs = EpochHistory.EMPTY;
    Producers producers = new Producers();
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

    boolean damaged() {
        return damagedFrom != INTACT;
    }

    void markDamagedFrom(long offset) {
        damagedFrom = Math.min(damagedFrom, offset);
    }

    List<Segment> segments() {
        return Stream.concat(closed.stream(), Stream.of(active)).toList();
    }

    void roll() {
        closed = segments();
        active = Segment.empty(endOffset());
    }

    void apply(ByteBuffer bytes, int at, long uptimeMillis) {
        epochs = epochs.withBatch(BatchFormat.leaderEpoch(bytes, at), BatchFormat.baseOffset(bytes, at));
        producers.apply(bytes, at, uptimeMillis);
        active = active.withBatch(bytes, at);
    }

    /** Goes back to an earlier place in the log, given the producers as they were there. */
    void rewindTo(Segment place, Producers producersThen) {
        closed = closed.stream()
                .filter(segment -> segment.baseOffset() < place.baseOffset())
                .toList();
        active = place;
        epochs = epochs.below(place.endOffset());
        producers = producersThen;
    }

    void writeTo(DataOutputStream out) throws IOException {
        out.writeLong(journalPosition);
        out.writeLong(startOffset);
        out.writeLong(highWatermark);
        out.writeLong(damagedFrom);
        out.writeBoolean(hasSetAside);
        out.writeBoolean(cutPending);
        out.writeInt(closed.size());
        for (Segment segment : segments()) {
            out.write(segment.toBytes());
        }
        epochs.writeTo(out);
        producers.writeTo(out);
    }

    static LogState readFrom(ByteBuffer in) {
        LogState state = new LogState();
        state.journalPosition = in.getLong();
        state.startOffset = in.getLong();
        state.highWatermark = in.getLong();
        state.damagedFrom = in.getLong();
        state.hasSetAside = in.get() != 0;
        state.cutPending = in.get() != 0;
        List<Segment> closed = new ArrayList<>();
        for (int left = in.getInt(); left > 0; left--) {
            closed.add(Segment.readFrom(in));
        }
        state.closed = List.copyOf(closed);
        state.active = Segment.readFrom(in);
        state.epochs = EpochHistory.readFrom(in);
        state.producers = Producers.readFrom(in);
        return state;
    }
}
