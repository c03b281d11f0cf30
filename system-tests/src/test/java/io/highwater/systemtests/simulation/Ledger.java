package io.highwater.systemtests.simulation;

import io.highwater.metadata.PartitionId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What became of a partition's transactional records, going by its committed batches alone. Each is known by its text. */
final class Ledger {
    private static final String COMMIT_KEY = "\0\0\0\1";

    private final Map<Long, List<Batch>> open = new LinkedHashMap<>();
    private final List<Ended> ended = new ArrayList<>();

    /** By the offsets of the marker and of each batch. */
    private final Map<Long, Ended> outcomes = new HashMap<>();

    record Ended(List<Batch> batches, long markerOffset, long number, boolean commit) {}

    static Ledger of(Cluster cluster, PartitionId partition) {
        return cluster.invariants.history(partition).removals.ledger;
    }

    /** Takes the next committed batch, and returns those that count from now on. */
    List<Batch> add(Batch batch) {
        if (batch.marker()) {
            List<Batch> batches = open.remove(batch.producerId());
            Ended outcome = new Ended(
                    batches == null ? List.of() : batches,
                    batch.baseOffset(),
                    Long.parseLong(batch.text()),
                    batch.keyed().get(0).key().equals(COMMIT_KEY));
            ended.add(outcome);
            outcomes.put(batch.baseOffset(), outcome);
            outcome.batches().forEach(one -> outcomes.put(one.baseOffset(), outcome));
            return outcome.commit() ? outcome.batches() : List.of();
        }
        if (batch.transactional()) {
            open.computeIfAbsent(batch.producerId(), id -> new ArrayList<>()).add(batch);
            return List.of();
        }
        return List.of(batch);
    }

    /** Of a marker or a transactional batch. Null while its transaction is open. */
    @Nullable
    Ended outcomeOf(Batch batch) {
        return outcomes.get(batch.baseOffset());
    }

    /** Whether a reader of committed records gets the batch's. */
    boolean counts(Batch batch) {
        Ended outcome = outcomeOf(batch);
        return !batch.transactional() || (!batch.marker() && outcome != null && outcome.commit());
    }

    /** The last stable offset of a replica that has all the batches, and this high watermark. */
    long stableOffset(long highWatermark) {
        long stable = highWatermark;
        for (List<Batch> batches : open.values()) {
            stable = Math.min(stable, batches.get(0).baseOffset());
        }
        for (int i = ended.size() - 1; i >= 0 && ended.get(i).markerOffset() >= highWatermark; i--) {
            for (Batch batch : ended.get(i).batches()) {
                stable = Math.min(stable, batch.baseOffset());
            }
        }
        return stable;
    }

    List<Ended> ended() {
        return ended;
    }

    List<String> committed() {
        return texts(ended.stream().filter(Ended::commit).map(Ended::batches));
    }

    List<String> aborted() {
        return texts(ended.stream().filter(one -> !one.commit()).map(Ended::batches));
    }

    List<String> open() {
        return texts(open.values().stream());
    }

    private static List<String> texts(Stream<List<Batch>> transactions) {
        return transactions.flatMap(List::stream).map(Batch::text).toList();
    }
}
