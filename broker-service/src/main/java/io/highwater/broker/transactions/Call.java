package io.highwater.broker.transactions;

import io.highwater.metadata.PartitionId;
import io.highwater.metadata.Refusal;
import io.highwater.storage.Marker;
import org.jspecify.annotations.Nullable;

/** What one broker asks of the leader of a partition. Any call may be lost, repeated or late. */
public sealed interface Call {

    PartitionId target();

    /**
     * Asks a coordinator for the number of the producer's transaction, which the partition must be part of.
     *
     * @param adds whether to make it part, as the newer protocol has it, or only to verify that it is
     */
    record Enlist(
            PartitionId target, String transactionalId, ProducerIdentity producer, PartitionId partition, boolean adds)
            implements Call {}

    /** Succeeds once the marker is committed. */
    record WriteMarker(PartitionId target, Marker marker) implements Call {}

    /** One attempt at a call, on its way there. */
    record Request(long id, Call call) {}

    /** @param number the transaction's, unless the call was refused */
    record Response(long id, long number, @Nullable Refusal refusal) {}
}
