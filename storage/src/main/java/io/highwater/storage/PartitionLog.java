package io.highwater.storage;

import io.highwater.metadata.PartitionId;
import java.nio.ByteBuffer;
import java.util.Optional;

/** One replica's log. Offsets named "end" are exclusive. */
public interface PartitionLog {
    int NO_EPOCH = -1;

    PartitionId partition();

    void setSegmentBytes(long segmentBytes);

    long startOffset();

    /** The next offset to write. What lies below it can be read at once, synced or not. */
    long endOffset();

    /** The end of what survives a power cut. */
    long syncedOffset();

    /** The leader epoch of the last batch, or {@link #NO_EPOCH}. */
    int lastEpoch();

    /**
     * The highest epoch of any batch that is at most {@code epoch}, and where its batches end. If there is none, it is
     * {@code epoch} itself with the log's start offset.
     */
    EpochEnd endOfEpoch(int epoch);

    /** The leader epoch of the batch that holds the offset, or {@link #NO_EPOCH}. */
    int epochAt(long offset);

    /** The last value given to {@link #setHighWatermark}; after a restart, a lower bound of it. At most the end. */
    long highWatermark();

    /** Cheap; it reaches the journal lazily. */
    void setHighWatermark(long offset);

    /**
     * Checks the producer's sequence and stores a copy of the batch, stamped with its offset and the epoch. A retry of a
     * stored batch is not stored again and gets the offsets of the first.
     *
     * @throws io.highwater.metadata.Refusal for a wrong sequence or producer epoch; nothing has changed
     */
    Appended appendAsLeader(ProducedBatch batch, int leaderEpoch);

    /**
     * Stores a copy of whole batches as a leader sent them, without judging sequences.
     *
     * @throws io.highwater.metadata.Refusal unless all have a valid CRC, continue the log, and have epochs that do not
     *     fall and do not exceed {@code leaderEpoch}; nothing has changed
     */
    void appendAsFollower(ByteBuffer batches, int leaderEpoch);

    /**
     * Cuts off every batch that ends after the offset, with all that was derived from it. {@code done} runs later, once
     * the cut is durable; until then the offsets are the old ones, and the caller may only delete the log, in which case it never runs.
     */
    void truncateTo(long offset, Runnable done);

    /** Whether stored bytes were found to be bad or missing. It stays so, across restarts too, until repaired. */
    boolean damaged();

    /**
     * Cuts a damaged log back to its intact prefix, as {@link #truncateTo} does. The files that it cuts are set aside,
     * because they may hold the last good copy of something.
     */
    void repair(Runnable done);

    /** Deletes what {@link #repair} set aside, if anything. Called once the replica is in the ISR again. */
    void discardSetAside();

    /**
     * Reads whole batches, from the one that holds {@code fromOffset} to the last that ends at or before {@code
     * endOffset}, within {@code maxBytes}. It may stop short of either, but only returns nothing if the first batch does
     * not fit. From memory it answers before it returns; from disk, later. A read that a truncation or deletion overtakes
     * is refused with NOT_LEADER_OR_FOLLOWER, and one of damaged bytes with KAFKA_STORAGE_ERROR. So is, for the
     * moment, one of a batch of megabytes while other readers hold all the memory for those.
     *
     * @param atLeastOne whether to return the first batch even if it exceeds {@code maxBytes}
     */
    void read(long fromOffset, long endOffset, int maxBytes, boolean atLeastOne, Outcome<Batches> outcome);

    /** The first record below {@code endOffset} whose timestamp is at least the given one. Answers as a read does. */
    void findByTimestamp(long timestamp, long endOffset, Outcome<Optional<TimedOffset>> outcome);

    /** The first record with the largest timestamp below {@code endOffset}. Answers as a read does. */
    void findMaxTimestamp(long endOffset, Outcome<Optional<TimedOffset>> outcome);
}
