package io.highwater.systemtests.simulation;

import io.highwater.broker.replication.PartitionLeader;
import io.highwater.metadata.PartitionId;
import io.highwater.metadata.Refusal;
import io.highwater.storage.Batches;
import io.highwater.storage.Outcome;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Fetches as the Kafka listener does for a consumer. Whatever is returned is checked against what is committed. */
record Consumers(Cluster cluster) {
    private static final int POLL_MILLIS = 100;
    private static final int FETCH_BYTES = 16 * 1024;

    void fetch(BrokerProcess broker, PartitionId partition, int epoch, long offset, Outcome<CopiedBatches> outcome) {
        Consumer<Batches> show = read -> {
            CopiedBatches batches = CopiedBatches.of(read);
            cluster.invariants.shown(broker.id, partition, Batch.decode(batches.bytes()));
            outcome.succeeded(batches);
        };
        broker.serve(partition, shard -> {
            PartitionLeader leader;
            try {
                leader = shard.leader(partition, epoch);
            } catch (Refusal refusal) {
                outcome.refused(refusal);
                return;
            }
            if (offset >= leader.highWatermark()) {
                outcome.succeeded(new CopiedBatches(ByteBuffer.allocate(0), offset));
            } else {
                leader.log()
                        .read(offset, leader.highWatermark(), FETCH_BYTES, true, new Answer<>(show, outcome::refused));
            }
        });
    }

    /** Starts a consumer that follows the partition, and now and then starts over, which sends the broker to its disk. */
    void follow(Client client, BooleanSupplier wanted) {
        Map<PartitionId, Long> offsets = new HashMap<>();
        cluster.scheduler.repeat(POLL_MILLIS, () -> {
            if (client.lookUp()) {
                PartitionId partition = client.partition();
                long offset = cluster.scheduler.chance(0.03) ? 0 : offsets.getOrDefault(partition, 0L);
                Outcome<CopiedBatches> advance =
                        new Answer<>(batches -> offsets.put(partition, batches.endOffset()), refusal -> {});
                fetch(client.leader(), partition, client.leaderEpoch(), offset, advance);
            }
            return wanted.getAsBoolean();
        });
    }
}
