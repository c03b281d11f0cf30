package io.highwater.broker.groups;

import io.highwater.metadata.PartitionId;
import org.jspecify.annotations.Nullable;

/**
 * One partition of a request to commit.
 *
 * @param retentionMillis -1 but for clients so old that they choose their own
 */
public record OffsetCommit(
        PartitionId partition,
        long offset,
        int leaderEpoch,
        @Nullable String metadata,
        long retentionMillis) {

    CommittedOffset at(long wallMillis) {
        String text = metadata == null || metadata.isEmpty() ? "" : metadata;
        return new CommittedOffset(offset, leaderEpoch, text, wallMillis, retentionMillis);
    }
}
