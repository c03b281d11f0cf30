package io.highwater.systemtests.simulation;

import io.highwater.metadata.PartitionId;
import io.highwater.metadata.settings.TopicSettings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What may be gone from one partition, by request, by retention or by compaction, and what must be. */
final class Removals {
    final Ledger ledger = new Ledger();

    private final PartitionId partition;
    private final Scheduler clock;
    private final Map<String, Batch.Keyed> latest = new HashMap<>();
    private TopicSettings settings;
    private long requestedOffset;
    private long confirmedOffset;
    private long highestStartOffset;

    Removals(PartitionId partition, TopicSettings settings, Scheduler clock) {
        this.partition = partition;
        this.settings = settings;
        this.clock = clock;
    }

    /** Settings may only ever allow more to be removed, since a broker can act on the old ones for any time. */
    void changeTo(TopicSettings next) {
        settings = next;
    }

    void committed(Batch batch) {
        for (Batch counting : ledger.add(batch)) {
            for (Batch.Keyed record : counting.keyed()) {
                latest.merge(record.key(), record, (old, next) -> old.offset() > next.offset() ? old : next);
            }
        }
    }

    void requested(long offset) {
        requestedOffset = Math.max(requestedOffset, offset);
    }

    void confirmed(long offset) {
        confirmedOffset = Math.max(confirmedOffset, offset);
    }

    /** Below it, a client was told that the records are deleted. */
    long confirmedOffset() {
        return confirmedOffset;
    }

    long highestStartOffset() {
        return highestStartOffset;
    }

    /** A log starts at the offset, so whatever lies below it must be something that could go. */
    void startsAt(int brokerId, long offset, History history) {
        if (offset <= highestStartOffset) {
            return;
        }
        for (History.Entry entry : history.committedBetween(highestStartOffset, offset)) {
            boolean requested = Math.min(entry.batch.endOffset(), offset) <= requestedOffset;
            if (!requested && !expired(entry.batch, history.bytesAfter(entry))) {
                throw new Violation(
                        partition, "broker %d starts at %d, but %s had to be kept", brokerId, offset, entry.batch);
            }
        }
        highestStartOffset = offset;
    }

    /** Whether compaction may have made the batch out of the committed ones whose offsets it covers. */
    boolean leaves(Batch batch, List<History.Entry> originals) {
        List<Batch.Keyed> unexplained = new ArrayList<>(batch.keyed());
        for (History.Entry original : originals) {
            if (original.batch.leaderEpoch() != batch.leaderEpoch()) {
                return false;
            }
            for (Batch.Keyed record : original.batch.keyed()) {
                if (!unexplained.remove(record)
                        && !dispensable(original.batch, record)
                        && record.offset() >= highestStartOffset) {
                    return false;
                }
            }
        }
        return settings.compacted() && unexplained.isEmpty();
    }

    /** Whether a compacted log may be without the committed batch's records. */
    boolean mayLack(Batch batch) {
        return settings.compacted()
                && batch.keyed().stream()
                        .allMatch(record -> record.offset() < highestStartOffset || dispensable(batch, record));
    }

    /** A key for which a reader of that whole log ends up with something else than its latest committed value. */
    @Nullable
    String wrongKey(List<Batch> log, long startOffset) {
        Map<String, Batch.Keyed> read = new HashMap<>();
        log.stream()
                .filter(ledger::counts)
                .flatMap(batch -> batch.keyed().stream())
                .filter(record -> record.offset() >= startOffset)
                .forEach(record -> read.put(record.key(), record));
        return latest.values().stream()
                .filter(last -> read.containsKey(last.key())
                        ? !read.get(last.key()).equals(last)
                        : !last.tombstone() && last.offset() >= startOffset)
                .map(Batch.Keyed::key)
                .min(Comparator.naturalOrder())
                .orElse(null);
    }

    private boolean expired(Batch batch, long bytesAfter) {
        long millis = settings.retentionMillis();
        long bytes = settings.retentionBytes();
        return settings.deletes()
                && ((millis >= 0 && clock.nowMillis() - batch.timestamp() >= millis)
                        || (bytes >= 0 && bytesAfter >= bytes)
                        || (settings.compacted()
                                && batch.keyed().stream().allMatch(record -> dispensable(batch, record))));
    }

    /** A marker may go once its records may, an aborted record at once, and an undecided one not at all. */
    private boolean dispensable(Batch batch, Batch.Keyed record) {
        if (batch.transactional()) {
            Ledger.Ended outcome = ledger.outcomeOf(batch);
            if (outcome == null) {
                return false;
            } else if (batch.marker()) {
                return outcome.batches().stream().allMatch(this::mayLack);
            } else if (!outcome.commit()) {
                return true;
            }
        }
        return record.tombstone() || latest.get(record.key()).offset() > record.offset();
    }
}
