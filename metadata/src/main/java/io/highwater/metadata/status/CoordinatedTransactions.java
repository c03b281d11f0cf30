package io.highwater.metadata.status;

import io.highwater.metadata.PartitionId;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The transactions that one broker coordinates and has not completed.
 *
 * @param answered the partitions of the transactions' topic that these come from
 */
public record CoordinatedTransactions(List<Integer> answered, List<Open> open) {
    /** @param producerIds null for every transaction, with its partitions; otherwise only these producers', without */
    public record Query(@Nullable Set<Long> producerIds) {}

    /**
     * @param producerId the one that its records carry
     * @param state ONGOING, PREPARE_COMMIT or PREPARE_ABORT
     * @param partitions those that still lack their marker
     */
    public record Open(
            String transactionalId,
            long producerId,
            short producerEpoch,
            String state,
            long startMillis,
            int timeoutMillis,
            List<PartitionId> partitions) {}
}
