package io.highwater.broker.replication;

import io.highwater.metadata.PartitionId;
import io.highwater.storage.DiskSpace;

/** What a follower says on a replication stream. */
public sealed interface ToLeader {

    /**
     * Asks for a partition's batches from {@code endOffset} on. It is no acknowledgement, since that end may be unsynced.
     *
     * @param subscription new for each attempt, so that frames of an earlier one are recognised and dropped
     * @param lastEpoch the leader epoch of the follower's last batch
     * @param tombstoneHorizon below it, the follower's log lacks tombstones, and whatever they deleted
     */
    record Subscribe(
            long subscription,
            PartitionId partition,
            int leaderEpoch,
            long brokerEpoch,
            long startOffset,
            long endOffset,
            int lastEpoch,
            long tombstoneHorizon)
            implements ToLeader {}

    record Unsubscribe(long subscription) implements ToLeader {}

    /** Everything below the offset is on the follower's disk, and so is the start of its log. */
    record Synced(long subscription, long offset, long startOffset) implements ToLeader {}

    /** The leader may send this many more bytes of batches on the stream. */
    record Credit(int bytes) implements ToLeader {}

    /** How full the follower's disk is, if not ample or no longer as last said. It holds for the whole stream. */
    record Space(DiskSpace space) implements ToLeader {}
}
