package io.highwater.broker.fetch;

import io.highwater.broker.replication.Whereabouts;
import org.jspecify.annotations.Nullable;

/**
 * Where a consumer stands in a partition.
 *
 * @param leaderEpoch the epoch that it takes to be current, or -1
 * @param lastFetchedEpoch the epoch of the last batch that it read, or -1
 * @param maxBytes the most that it wants from this partition in one reply
 * @param whereabouts null for a consumer so old that it takes whoever answers for the leader
 * @param readCommitted whether it reads only as far as every transaction is decided
 */
public record Position(
        long offset,
        int leaderEpoch,
        int lastFetchedEpoch,
        int maxBytes,
        @Nullable Whereabouts whereabouts,
        boolean readCommitted) {}
