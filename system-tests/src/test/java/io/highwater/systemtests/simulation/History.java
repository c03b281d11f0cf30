package io.highwater.systemtests.simulation;

import io.highwater.metadata.PartitionId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Every batch that any replica of one partition has stored, as a tree: each entry points to the one before it in the
 * log. A log is then just its last entry, and two logs agree up to an offset if they have the same entry there.
 */
final class History {
    final Removals removals;
    private final PartitionId partition;
    private final Map<Place, Entry> entries = new HashMap<>();
    private final List<Entry> committed = new ArrayList<>();
    private long mostBytes;

    private record Place(int leaderEpoch, long offset) {}

    /** Compared by identity. */
    static final class Entry {
        final Batch batch;
        final @Nullable Entry previous;
        final long bytesSoFar;

        Entry(Batch batch, @Nullable Entry previous) {
            this.batch = batch;
            this.previous = previous;
            bytesSoFar = batch.sizeBytes() + (previous == null ? 0 : previous.bytesSoFar);
        }
    }

    History(PartitionId partition, Removals removals) {
        this.removals = removals;
        this.partition = partition;
    }

    List<Entry> committed() {
        return committed;
    }

    /** The committed batches that hold any offset in the range. */
    List<Entry> committedBetween(long fromOffset, long endOffset) {
        return committed.subList(countEndingBy(committed, fromOffset), countEndingBy(committed, endOffset - 1) + 1);
    }

    long committedOffset() {
        return committed.isEmpty()
                ? 0
                : committed.get(committed.size() - 1).batch.endOffset();
    }

    /** The most that any log has held after the entry. */
    long bytesAfter(Entry entry) {
        return mostBytes - entry.bytesSoFar;
    }

    /** Whether it is a committed batch, or what compaction may leave of some. */
    boolean isCommitted(Batch batch) {
        if (batch.endOffset() > committedOffset()) {
            return false;
        }
        List<Entry> originals = committedBetween(batch.baseOffset(), batch.endOffset());
        return originals.get(0).batch.equals(batch) || removals.leaves(batch, originals);
    }

    /** One epoch and one offset name one batch, after the same batches, on every replica and for ever. */
    Entry stored(int brokerId, Batch batch, @Nullable Entry previous) {
        Entry known = entries.computeIfAbsent(
                new Place(batch.leaderEpoch(), batch.baseOffset()), place -> inSequence(new Entry(batch, previous)));
        if (!known.batch.equals(batch)) {
            throw new Violation(partition, "broker %d stored %s, where another has %s", brokerId, batch, known.batch);
        }
        if (known.previous != previous) {
            throw new Violation(
                    partition,
                    "broker %d stored %s after %s, but its leader had it after %s",
                    brokerId,
                    batch,
                    previous == null ? "nothing" : previous.batch,
                    known.previous == null ? "nothing" : known.previous.batch);
        }
        mostBytes = Math.max(mostBytes, known.bytesSoFar);
        return known;
    }

    /** A replica treats the entry as committed, so no other may ever be at its place. */
    void commit(int brokerId, int index, Entry entry) {
        if (index == committed.size()) {
            committed.add(entry);
            removals.committed(entry.batch);
        } else if (committed.get(index) != entry) {
            throw new Violation(
                    partition,
                    "broker %d takes %s as committed, but %s was",
                    brokerId,
                    entry.batch,
                    committed.get(index).batch);
        }
    }

    /** What a consumer is shown must be committed. */
    void shown(int brokerId, Batch batch) {
        if (!isCommitted(batch)) {
            throw new Violation(partition, "broker %d showed a consumer %s, which is not committed", brokerId, batch);
        }
    }

    /** How many batches of a log end at or before the offset, which is also the index of the one that holds it. */
    static int countEndingBy(List<Entry> log, long offset) {
        Entry key = new Entry(new Batch(0, offset, 0, 0, 0, (short) 0, 0, false, 0, 0, List.of(), false, ""), null);
        int index = Collections.binarySearch(log, key, Comparator.comparingLong(entry -> entry.batch.endOffset()));
        return index >= 0 ? index + 1 : -index - 1;
    }

    /**
     * An idempotent producer's batches are in a log once each, in order and without gaps. A replica that started
     * from empty knows nothing of a producer whose batches were all deleted.
     */
    private Entry inSequence(Entry entry) {
        Batch batch = entry.batch;
        if (batch.producerId() == Batch.NO_PRODUCER || batch.marker()) {
            return entry;
        }
        Entry last = entry.previous;
        while (last != null && (last.batch.producerId() != batch.producerId() || last.batch.marker())) {
            last = last.previous;
        }
        int expected =
                last == null || last.batch.producerEpoch() < batch.producerEpoch() ? 0 : last.batch.nextSequence();
        boolean forgotten = (last == null ? 1 : last.batch.endOffset()) <= removals.highestStartOffset();
        if (batch.sequence() != expected && !forgotten) {
            throw new Violation(
                    partition,
                    "%s has sequence %d of producer %d, where %d is next",
                    batch,
                    batch.sequence(),
                    batch.producerId(),
                    expected);
        }
        return entry;
    }
}
