package io.highwater.broker.transactions;

import io.highwater.broker.coordinator.CoordinatorContext;
import io.highwater.broker.coordinator.FieldReader;
import io.highwater.broker.coordinator.FieldWriter;
import io.highwater.metadata.PartitionId;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The records of the coordinator's topic: one for each transactional id, and one for each partition of its transaction,
 * so that adding a partition costs the same however many there are.
 */
final class TransactionLog {
    private static final byte[] PRESENT = {};

    interface Replay {
        void transaction(String transactionalId, @Nullable Transaction transaction);

        void partition(String transactionalId, PartitionId partition, boolean present);
    }

    private final CoordinatorContext context;

    TransactionLog(CoordinatorContext context) {
        this.context = context;
    }

    void write(String transactionalId, @Nullable Transaction transaction) {
        byte[] key = new FieldWriter().text(transactionalId).flag(false).toBytes();
        context.write(key, transaction == null ? null : encode(transaction));
    }

    void write(String transactionalId, PartitionId partition, boolean present) {
        FieldWriter key = new FieldWriter().text(transactionalId).flag(true);
        context.write(key.id(partition.topicId()).number(partition.index()).toBytes(), present ? PRESENT : null);
    }

    static void read(ByteBuffer key, @Nullable ByteBuffer value, Replay replay) {
        FieldReader fields = new FieldReader(key);
        String transactionalId = fields.text();
        if (fields.flag()) {
            replay.partition(transactionalId, new PartitionId(fields.id(), fields.integer()), value != null);
        } else {
            replay.transaction(transactionalId, value == null ? null : decode(new FieldReader(value)));
        }
    }

    private static byte[] encode(Transaction transaction) {
        FieldWriter fields = new FieldWriter();
        write(transaction.producer(), fields);
        ProducerIdentity previous = transaction.previous();
        fields.flag(previous != null);
        if (previous != null) {
            write(previous, fields);
        }
        return fields.number(transaction.timeoutMillis())
                .text(transaction.phase().name())
                .number(transaction.number())
                .flag(transaction.imposed())
                .flag(transaction.joinedByWrite())
                .number(transaction.startMillis())
                .number(transaction.updatedMillis())
                .toBytes();
    }

    private static Transaction decode(FieldReader fields) {
        return new Transaction(
                identity(fields),
                fields.flag() ? identity(fields) : null,
                fields.integer(),
                Phase.valueOf(fields.text()),
                fields.number(),
                fields.flag(),
                fields.flag(),
                fields.number(),
                fields.number());
    }

    private static void write(ProducerIdentity identity, FieldWriter fields) {
        fields.number(identity.id()).number(identity.epoch());
    }

    private static ProducerIdentity identity(FieldReader fields) {
        return new ProducerIdentity(fields.number(), (short) fields.integer());
    }
}
