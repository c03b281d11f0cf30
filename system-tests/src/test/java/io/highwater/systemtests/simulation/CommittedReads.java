package io.highwater.systemtests.simulation;

import io.highwater.broker.replication.Replicas;
import io.highwater.metadata.PartitionId;
import io.highwater.metadata.Refusal;
import io.highwater.storage.Batches;
import io.highwater.storage.PartitionLog;
import io.highwater.storage.simulation.CommittedReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Reads committed records from anywhere in any replica that serves, and holds what it was shown against the outcome. */
final class CommittedReads {
    private final Cluster cluster;
    private final List<Shown> shown = new ArrayList<>();

    private record Shown(PartitionId partition, int brokerId, long fromOffset, long endOffset, List<String> records) {}

    CommittedReads(Cluster cluster) {
        this.cluster = cluster;
    }

    void readSomewhereIn(PartitionId partition) {
        Scheduler scheduler = cluster.scheduler;
        BrokerProcess broker = scheduler.oneOf(cluster.machines).process();
        if (broker == null) {
            return;
        }
        broker.serve(
                partition,
                shard -> unlessRefused(() -> {
                    PartitionLog log =
                            shard.readable(partition, Replicas.ANY_EPOCH).log();
                    long stable = log.lastStableOffset();
                    long from = Math.max(
                            log.startOffset(), stable - scheduler.between(1, scheduler.oneOf(List.of(5, 500))));
                    Consumer<Batches> show = read -> {
                        CopiedBatches batches = CopiedBatches.of(read);
                        unlessRefused(() -> shown.add(new Shown(
                                partition,
                                broker.id,
                                from,
                                batches.endOffset(),
                                CommittedReader.read(batches.bytes(), read.aborted()))));
                    };
                    log.readCommitted(from, stable, scheduler.between(1, 2_000), true, new Answer<>(show, refusal -> {}));
                }));
    }

    /** Once every transaction has ended. */
    void check(PartitionId partition, Ledger ledger) {
        Set<String> committed = new HashSet<>(ledger.committed());
        History history = cluster.invariants.history(partition);
        for (Shown read : shown) {
            if (read.partition().equals(partition) && read.fromOffset() < read.endOffset()) {
                List<String> due = history.committedBetween(read.fromOffset(), read.endOffset()).stream()
                        .flatMap(entry -> entry.batch.keyed().stream())
                        .filter(record -> committed.contains(record.key()))
                        .map(record -> record.key() + "=")
                        .toList();
                if (!read.records().equals(due)) {
                    throw new Violation(partition, "a reader was shown %s in place of %s", read, due);
                }
            }
        }
        for (int brokerId : cluster.image().partition(partition).isr()) {
            BrokerProcess broker = cluster.machine(brokerId).process();
            PartitionLog log = broker == null ? null : broker.log(partition);
            if (log != null && log.lastStableOffset() < log.highWatermark()) {
                throw new Violation(partition, "the LSO of broker %d sticks at %d", brokerId, log.lastStableOffset());
            }
        }
    }

    private static void unlessRefused(Runnable step) {
        try {
            step.run();
        } catch (Refusal refusal) {
            // The replica does not serve, or has deleted those records. The reader is shown nothing.
        }
    }
}
