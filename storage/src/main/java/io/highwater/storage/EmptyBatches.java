package io.highwater.storage;

import java.nio.ByteBuffer;

/** Batches without records, which compaction leaves in place of those that it removes. Clients step over them. */
final class EmptyBatches {
    /** A batch's offsets differ by an int. */
    static final long MAX_OFFSETS = Integer.MAX_VALUE;

    private static final int ABOUT_RECORDS =
            BatchFormat.CODEC_BITS | BatchFormat.LOG_APPEND_TIME_BIT | BatchFormat.DELETE_HORIZON_BIT;

    private EmptyBatches() {}

    static boolean isEmpty(ByteBuffer bytes, int at) {
        return BatchFormat.recordCount(bytes, at) == 0;
    }

    static boolean isFiller(ByteBuffer bytes, int at) {
        return isEmpty(bytes, at) && bytes.getLong(at + BatchFormat.PRODUCER_ID) < 0;
    }

    /**
     * Covers the offsets of batches of one leader epoch. With it a log stays consecutive, so a wrong base offset or a missing
     * segment is still noticed, and a replica that copies the log derives the same epoch history.
     */
    static ByteBuffer filler(long baseOffset, long endOffset, int leaderEpoch) {
        return emptied(ByteBuffer.allocate(BatchFormat.HEADER_BYTES)
                .putLong(0, baseOffset)
                .putInt(BatchFormat.LEADER_EPOCH, leaderEpoch)
                .put(BatchFormat.MAGIC, BatchFormat.FORMAT)
                .putInt(BatchFormat.LAST_OFFSET_DELTA, Math.toIntExact(endOffset - baseOffset - 1))
                .putLong(BatchFormat.PRODUCER_ID, -1)
                .putShort(BatchFormat.PRODUCER_EPOCH, (short) -1)
                .putInt(BatchFormat.BASE_SEQUENCE, -1));
    }

    /** The batch's offsets, epoch, producer and sequences, and nothing else. */
    static ByteBuffer emptied(ByteBuffer batch) {
        ByteBuffer header = ByteBuffer.allocate(BatchFormat.HEADER_BYTES).put(0, batch, 0, BatchFormat.HEADER_BYTES);
        header.putShort(BatchFormat.ATTRIBUTES, (short) (header.getShort(BatchFormat.ATTRIBUTES) & ~ABOUT_RECORDS))
                .putLong(BatchFormat.BASE_TIMESTAMP, BatchFormat.NO_TIMESTAMP)
                .putLong(BatchFormat.MAX_TIMESTAMP, BatchFormat.NO_TIMESTAMP)
                .putInt(BatchFormat.RECORD_COUNT, 0);
        return BatchFormat.seal(header);
    }
}
