package io.highwater.broker.transactions;

import io.highwater.storage.Marker;
import org.jspecify.annotations.Nullable;

/**
 * What is stored for a transactional id, apart from its partitions.
 *
 * @param producer the only identity that may begin, add to or end a transaction
 * @param previous the identity whose request led to this one, and so the one that a retry of that request carries
 * @param number counts the transactions. It tells them apart where epochs do not, as under the older protocol
 * @param imposed whether the coordinator aborted the transaction, and not its producer
 * @param joinedByWrite whether a write has added one of its partitions, as only the newer protocol allows
 * @param startMillis -1 if this producer has begun none
 */
public record Transaction(
        ProducerIdentity producer,
        @Nullable ProducerIdentity previous,
        int timeoutMillis,
        Phase phase,
        long number,
        boolean imposed,
        boolean joinedByWrite,
        long startMillis,
        long updatedMillis) {

    static Transaction initialised(
            ProducerIdentity producer,
            @Nullable ProducerIdentity previous,
            int timeoutMillis,
            long lastNumber,
            long nowMillis) {
        return new Transaction(producer, previous, timeoutMillis, Phase.EMPTY, lastNumber, false, false, -1, nowMillis);
    }

    Transaction begun(boolean byWrite, long nowMillis) {
        return new Transaction(
                producer, null, timeoutMillis, Phase.ONGOING, number + 1, false, byWrite, nowMillis, nowMillis);
    }

    Transaction withJoinByWrite(long nowMillis) {
        return new Transaction(producer, previous, timeoutMillis, phase, number, imposed, true, startMillis, nowMillis);
    }

    /** @param next the identity to go on with, which under the older protocol is the present one */
    Transaction decided(boolean commit, ProducerIdentity next, boolean byCoordinator, long nowMillis) {
        return new Transaction(
                next,
                next.equals(producer) ? null : producer,
                timeoutMillis,
                commit ? Phase.PREPARE_COMMIT : Phase.PREPARE_ABORT,
                number,
                byCoordinator,
                joinedByWrite,
                phase == Phase.ONGOING ? startMillis : nowMillis,
                nowMillis);
    }

    Transaction completed(long nowMillis) {
        Phase complete = phase.committed() ? Phase.COMPLETE_COMMIT : Phase.COMPLETE_ABORT;
        return new Transaction(
                producer, previous, timeoutMillis, complete, number, imposed, joinedByWrite, startMillis, nowMillis);
    }

    /** Of a prepared transaction. It names the id that wrote the records, even if the producer has a new one by now. */
    Marker marker(int coordinatorEpoch) {
        ProducerIdentity marked = previous == null ? producer : previous.inNextEpoch();
        return new Marker(marked.id(), marked.epoch(), phase.committed(), coordinatorEpoch, number);
    }
}
