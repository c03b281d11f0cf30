package io.highwater.broker.transactions;

import io.highwater.broker.replication.Acks;
import io.highwater.broker.replication.Append;
import io.highwater.broker.replication.Replicas;
import io.highwater.metadata.ErrorCode;
import io.highwater.metadata.PartitionId;
import io.highwater.metadata.Refusal;
import io.highwater.storage.Appended;
import io.highwater.storage.Outcome;
import io.highwater.storage.PartitionLog;
import io.highwater.storage.ProducedBatch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * One loop's transactional writes. A transaction's first write to a partition waits for its coordinator's word, and the
 * producer's next ones wait behind it. Nobody else's do.
 */
final class TransactionalWrites {
    private final Replicas replicas;
    private final Enlistments enlistments;
    private final Map<Key, List<Append>> waiting = new HashMap<>();

    private record Key(PartitionId partition, ProducerIdentity producer, Writer writer) {}

    TransactionalWrites(Replicas replicas, Enlistments enlistments) {
        this.replicas = replicas;
        this.enlistments = enlistments;
    }

    void append(PartitionId partition, Append append, Writer writer) {
        ProducedBatch batch = append.batch();
        Key key = new Key(partition, new ProducerIdentity(batch.producerId(), batch.producerEpoch()), writer);
        List<Append> queue = waiting.get(key);
        if (queue != null) {
            queue.add(append);
            return;
        }
        PartitionLog log;
        try {
            log = replicas.leader(partition, Replicas.ANY_EPOCH).log();
        } catch (Refusal refusal) {
            append.turnAway(refusal);
            return;
        }
        if (PartitionRules.continuesTransaction(log.producer(batch.producerId()), batch)) {
            replicas.append(partition, new Guarded(append, PartitionRules.UNCONFIRMED, writer));
        } else {
            waiting.put(key, new ArrayList<>(List.of(append)));
            enlistments.enlist(writer, key.producer(), partition, append.timeoutMillis(), new Confirmation(key));
        }
    }

    private final class Confirmation implements Outcome<Long> {
        private final Key key;

        Confirmation(Key key) {
            this.key = key;
        }

        @Override
        public void succeeded(Long number) {
            for (Append append : Objects.requireNonNull(waiting.remove(key))) {
                replicas.append(key.partition(), new Guarded(append, number, key.writer()));
            }
        }

        @Override
        public void refused(Refusal refusal) {
            // Every producer retries this error, and knows from it that nothing was written.
            Refusal told = refusal.code() == ErrorCode.COORDINATOR_NOT_AVAILABLE
                    ? new Refusal(ErrorCode.NOT_ENOUGH_REPLICAS, refusal.getMessage())
                    : refusal;
            Objects.requireNonNull(waiting.remove(key)).forEach(append -> append.turnAway(told));
        }
    }

    private record Guarded(Append append, long number, Writer writer) implements Append {
        @Override
        public Appended writeTo(PartitionLog log, int leaderEpoch) {
            PartitionRules.checkWrite(log.producer(batch().producerId()), batch(), number, writer.addsPartitions());
            return append.writeTo(log, leaderEpoch);
        }

        @Override
        public ProducedBatch batch() {
            return append.batch();
        }

        /** A transaction could commit without a write that only a failed leader had. */
        @Override
        public Acks acks() {
            return append.acks() == Acks.LEADER ? Acks.ALL : append.acks();
        }

        @Override
        public int timeoutMillis() {
            return append.timeoutMillis();
        }

        @Override
        public void taken() {
            append.taken();
        }

        @Override
        public void succeeded(Appended appended) {
            append.succeeded(appended);
        }

        @Override
        public void refused(Refusal refusal) {
            append.refused(refusal);
        }
    }
}
