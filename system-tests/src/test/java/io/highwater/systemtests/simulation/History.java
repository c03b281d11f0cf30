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
    private final PartitionId partition;
    private final Map<Place, Entry> entries = new HashMap<>();
    private final List<Entry> committed = new ArrayList<>();

    private record Place(int leaderEpoch, long offset) {}

    /** Compared by identity. */
    static final class Entry {
        final Batch batch;
        final @Nullable Entry previous;

        Entry(Batch batch, @Nullable Entry previous) {
            this.batch = batch;
            this.previous = previous;
        }
    }

    History(PartitionId partition) {
        this.partition = partition;
    }

    List<Entry> committed() {
        return committed;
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
        return known;
    }

    /** A replica treats the entry as committed, so no other may ever be at its place. */
    void commit(int brokerId, int index, Entry entry) {
        if (index == committed.size()) {
            committed.add(entry);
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
        int index = indexOf(committed, batch.baseOffset());
        if (index < 0 || !committed.get(index).batch.equals(batch)) {
            throw new Violation(partition, "broker %d showed a consumer %s, which is not committed", brokerId, batch);
        }
    }

    /** The index of the batch that starts at the offset, or a negative number. */
    static int indexOf(List<Entry> log, long baseOffset) {
        Entry key = new Entry(new Batch(baseOffset, 0, 0, 0, 0, 0), null);
        return Collections.binarySearch(log, key, Comparator.comparingLong(entry -> entry.batch.baseOffset()));
    }

    /** An idempotent producer's batches are in a log once each, in order and without gaps. */
    private Entry inSequence(Entry entry) {
        Batch batch = entry.batch;
        if (batch.producerId() == Batch.NO_PRODUCER) {
            return entry;
        }
        Entry last = entry.previous;
        while (last != null && last.batch.producerId() != batch.producerId()) {
            last = last.previous;
        }
        int expected = last == null ? 0 : last.batch.nextSequence();
        if (batch.sequence() != expected) {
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
