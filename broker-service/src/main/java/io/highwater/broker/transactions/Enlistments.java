package io.highwater.broker.transactions;

import io.highwater.broker.coordinator.InternalTopic;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.ErrorCode;
import io.highwater.metadata.PartitionId;
import io.highwater.metadata.Refusal;
import io.highwater.storage.Outcome;
import java.util.function.Supplier;

/** Asks coordinators, on behalf of one loop's partitions, whether a producer may write there in its transaction. */
final class Enlistments {
    /** Outlasts a coordinator's failover, and is well within a client's request timeout. */
    private static final long PATIENCE_MILLIS = 5_000;

    private final Calls calls;
    private final Supplier<ClusterImage> images;

    Enlistments(Calls calls, Supplier<ClusterImage> images) {
        this.calls = calls;
        this.images = images;
    }

    /** Gives the transaction's number. COORDINATOR_NOT_AVAILABLE stands for all that is worth another try. */
    void enlist(
            Writer writer,
            ProducerIdentity producer,
            PartitionId partition,
            long timeoutMillis,
            Outcome<Long> outcome) {
        PartitionId coordinator = InternalTopic.TRANSACTIONS.partitionOf(images.get(), writer.transactionalId());
        if (coordinator == null) {
            outcome.refused(unconfirmed("No transactional producer has been initialised."));
            return;
        }
        Call call =
                new Call.Enlist(coordinator, writer.transactionalId(), producer, partition, writer.addsPartitions());
        calls.send(call, Math.min(timeoutMillis, PATIENCE_MILLIS), new Outcome<>() {
            @Override
            public void succeeded(Long number) {
                outcome.succeeded(number);
            }

            @Override
            public void refused(Refusal refusal) {
                outcome.refused(
                        switch (refusal.code()) {
                            case REQUEST_TIMED_OUT -> unconfirmed(refusal.getMessage());
                            // Only a coordinator tells a producer that it is fenced for good.
                            case PRODUCER_FENCED -> new Refusal(ErrorCode.INVALID_PRODUCER_EPOCH, refusal.getMessage());
                            default -> refusal;
                        });
            }
        });
    }

    private static Refusal unconfirmed(String why) {
        return new Refusal(
                ErrorCode.COORDINATOR_NOT_AVAILABLE,
                "The transaction's coordinator has not confirmed the write. " + why);
    }
}
