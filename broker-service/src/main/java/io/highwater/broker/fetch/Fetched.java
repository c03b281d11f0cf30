package io.highwater.broker.fetch;

import io.highwater.storage.AbortedTransaction;
import io.highwater.storage.Batches;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One partition's part of a fetch reply.
 *
 * @param batches to be released by whoever receives this; null if there are none
 * @param offsets how far the batches take the consumer
 * @param aborted those that the batches may have records of, if the consumer reads only committed ones
 */
public record Fetched(
        FetchKey key,
        PartitionStatus status,
        @Nullable Batches batches,
        long offsets,
        List<AbortedTransaction> aborted) {}
