package io.highwater.storage;

import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Where each leader epoch's batches start in a log. Immutable, so threads share it. */
final class EpochHistory {
    static final EpochHistory EMPTY = new EpochHistory(List.of());

    private record Start(int epoch, long offset) {}

    /** Rising in both epoch and offset. */
    private final List<Start> starts;

    private EpochHistory(List<Start> starts) {
        this.starts = starts;
    }

    /** Of a log that begins at the offset, and knows only the epoch of what came before, if that. */
    static EpochHistory before(long offset, int epoch) {
        return epoch < 0 || offset == 0 ? EMPTY : new EpochHistory(List.of(new Start(epoch, offset - 1)));
    }

    int lastEpoch() {
        return starts.isEmpty()
                ? PartitionLog.NO_EPOCH
                : starts.get(starts.size() - 1).epoch();
    }

    /** The first batch after a reset may begin before all that is known here, and then replaces it. */
    EpochHistory withBatch(int epoch, long baseOffset) {
        if (epoch <= lastEpoch() && (starts.isEmpty() || starts.get(0).offset() <= baseOffset)) {
            return this;
        }
        List<Start> longer = new ArrayList<>(below(baseOffset).starts);
        longer.add(new Start(epoch, baseOffset));
        return new EpochHistory(List.copyOf(longer));
    }

    EpochHistory below(long endOffset) {
        return new EpochHistory(List.copyOf(starts.subList(0, count(start -> start.offset() < endOffset))));
    }

    /** Without the epochs that ended at or before the offset. */
    EpochHistory from(long offset) {
        int ended = Math.max(0, count(start -> start.offset() <= offset) - 1);
        return new EpochHistory(List.copyOf(starts.subList(ended, starts.size())));
    }

    int epochAt(long offset) {
        int count = count(start -> start.offset() <= offset);
        return count == 0 ? PartitionLog.NO_EPOCH : starts.get(count - 1).epoch();
    }

    EpochEnd endOf(int epoch, long logStartOffset, long logEndOffset) {
        int count = count(start -> start.epoch() <= epoch);
        if (count == 0) {
            return new EpochEnd(epoch, logStartOffset);
        }
        long end = count == starts.size() ? logEndOffset : starts.get(count).offset();
        return new EpochEnd(starts.get(count - 1).epoch(), end);
    }

    private int count(Predicate<Start> leading) {
        return Sorted.countLeading(starts, leading);
    }

    void writeTo(DataOutputStream out) throws IOException {
        out.writeInt(starts.size());
        for (Start start : starts) {
            out.writeInt(start.epoch());
            out.writeLong(start.offset());
        }
    }

    static EpochHistory readFrom(ByteBuffer in, long endOffset) {
        List<Start> starts = new ArrayList<>();
        Start last = null;
        for (int left = in.getInt(); left > 0; left--) {
            Start next = new Start(in.getInt(), in.getLong());
            Malformed.unless(
                    Malformed.rising(next.offset(), endOffset - 1)
                            && (last == null || (last.epoch() < next.epoch() && last.offset() < next.offset())),
                    "the start of an epoch");
            starts.add(next);
            last = next;
        }
        return new EpochHistory(List.copyOf(starts));
    }
}
