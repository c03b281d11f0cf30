package io.highwater.systemtests.simulation;

import io.highwater.broker.replication.Acks;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.Partition;
import io.highwater.metadata.PartitionId;
import io.highwater.storage.Appended;
import io.highwater.storage.PartitionLog;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Checks that a cluster that is left alone gets well by itself. */
record Healing(Cluster cluster) {
    /** Covers the longest probation, the longest cooldown and a second attempt at a handover. */
    private static final long PATIENCE_MILLIS = 180_000;

    private static final long LOOK_EVERY_MILLIS = 100;

    /** Every preferred replica leads a full ISR, takes a write, and has the records that all of its followers have. */
    void require(BooleanSupplier clientsFinished) {
        long deadlineMillis = cluster.scheduler.nowMillis() + PATIENCE_MILLIS;
        String trouble;
        do {
            cluster.scheduler.runFor(LOOK_EVERY_MILLIS);
            trouble = clientsFinished.getAsBoolean() ? trouble() : "a producer still waits for an acknowledgement";
        } while (trouble != null && cluster.scheduler.nowMillis() < deadlineMillis);
        if (trouble != null) {
            throw new Violation(null, "%d s after the last fault, %s", PATIENCE_MILLIS / 1_000, trouble);
        }
    }

    private @Nullable String trouble() {
        if (!cluster.allActive()) {
            return "a broker is not active";
        }
        for (PartitionId id : cluster.partitions()) {
            Partition partition = cluster.image().partition(id);
            if (partition.move() != null
                    || partition.underReplicated()
                    || partition.leader() != partition.preferredLeader()) {
                return Trace.name(id) + " is " + partition;
            }
        }
        ClusterImage image = cluster.image();
        for (PartitionId id : cluster.partitions()) {
            // Reading may uncover a flipped bit, and then the healing starts over.
            String flaw = cluster.isInternal(id) || takesAWrite(id) ? flawOfReplicas(id) : "takes no write";
            if (flaw != null || cluster.image() != image) {
                return Trace.name(id) + " " + (flaw == null ? "keeps changing" : flaw);
            }
        }
        boolean leftOver = cluster.machines.stream()
                .anyMatch(machine -> machine.process().logs().stream()
                        .map(log -> image.partition(log.partition()))
                        .anyMatch(partition -> partition == null || !partition.involves(machine.id)));
        return leftOver ? "a broker keeps a log that was deleted or moved away" : null;
    }

    private boolean takesAWrite(PartitionId id) {
        BrokerProcess leader =
                cluster.machine(cluster.image().partition(id).leader()).process();
        if (leader == null) {
            return false;
        }
        Receipt<Appended> receipt = new Receipt<>();
        long nowMillis = cluster.scheduler.nowMillis();
        new Write(id, Acks.ALL, Batch.encode(Batch.NO_PRODUCER, 0, nowMillis, List.of("last=" + nowMillis)))
                .arriveAt(cluster, leader, 1_000, receipt);
        cluster.scheduler.runUntil(receipt::answered, 1_000);
        cluster.scheduler.runFor(LOOK_EVERY_MILLIS);
        return receipt.succeeded();
    }

    private @Nullable String flawOfReplicas(PartitionId id) {
        History history = cluster.invariants.history(id);
        Set<Long> startOffsets = new TreeSet<>();
        for (int brokerId : cluster.image().partition(id).replicas()) {
            BrokerProcess broker = cluster.machine(brokerId).process();
            List<ByteBuffer> stored = broker == null ? null : cluster.readLog(broker, id);
            if (stored == null) {
                return "cannot be read on broker " + brokerId;
            }
            List<Batch> batches = stored.stream()
                    .flatMap(bytes -> Batch.decode(bytes).stream())
                    .toList();
            PartitionLog log = broker.log(id);
            long offset = log.startOffset();
            startOffsets.add(offset);
            for (Batch batch : batches) {
                if (batch.baseOffset() > offset || !history.isCommitted(batch)) {
                    return "has %s at %d on broker %d".formatted(batch, offset, brokerId);
                }
                offset = batch.endOffset();
            }
            if (log.highWatermark() != log.endOffset() || log.endOffset() != history.committedOffset()) {
                return "is not level on broker " + brokerId;
            }
            String key = history.removals.wrongKey(batches, log.startOffset());
            if (key != null) {
                return "has lost or revived the key " + key + " on broker " + brokerId;
            }
        }
        return startOffsets.size() == 1 ? null : "has replicas that start at " + startOffsets;
    }
}
