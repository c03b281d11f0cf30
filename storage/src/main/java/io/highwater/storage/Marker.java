package io.highwater.storage;

import java.nio.ByteBuffer;

/**
 * Ends a producer's transaction in one log. It is stored as Kafka's control batch, with the number added to the end of
 * the record's value, which clients do not read.
 *
 * @param number rises with each transaction of the producer, or is {@link #UNNUMBERED}
 */
public record Marker(long producerId, short producerEpoch, boolean commit, int coordinatorEpoch, long number) {
    /** For an operator's abort, which ends whichever transaction is open. */
    public static final long UNNUMBERED = -1;

    private static final int KEY_BYTES = 4;
    private static final int VALUE_BYTES = 14;
    /** Attributes, two deltas, two lengths and the count of headers take a byte each. */
    private static final int RECORD_BYTES = 6 + KEY_BYTES + VALUE_BYTES;

    // Counted back from the batch's end, because compaction may lengthen the record's timestamp.
    private static final int NUMBER = -1 - Long.BYTES;
    private static final int COORDINATOR_EPOCH = NUMBER - Integer.BYTES;
    private static final int TYPE = COORDINATOR_EPOCH - 5;

    public ProducedBatch toBatch(long nowMillis) {
        int end = BatchFormat.HEADER_BYTES + 1 + RECORD_BYTES;
        ByteBuffer batch = ByteBuffer.allocate(end)
                .put(BatchFormat.MAGIC, BatchFormat.FORMAT)
                .putShort(BatchFormat.ATTRIBUTES, (short) (BatchFormat.TRANSACTIONAL_BIT | BatchFormat.CONTROL_BIT))
                .putLong(BatchFormat.BASE_TIMESTAMP, nowMillis)
                .putLong(BatchFormat.MAX_TIMESTAMP, nowMillis)
                .putLong(BatchFormat.PRODUCER_ID, producerId)
                .putShort(BatchFormat.PRODUCER_EPOCH, producerEpoch)
                .putInt(BatchFormat.BASE_SEQUENCE, -1)
                .putInt(BatchFormat.RECORD_COUNT, 1)
                .put(BatchFormat.HEADER_BYTES, varint(RECORD_BYTES))
                .put(end + TYPE - 3, varint(KEY_BYTES))
                .putShort(end + TYPE, (short) (commit ? 1 : 0))
                .put(end + TYPE + 2, varint(VALUE_BYTES))
                .putInt(end + COORDINATOR_EPOCH, coordinatorEpoch)
                .putLong(end + NUMBER, number);
        return new ProducedBatch(BatchFormat.seal(batch));
    }

    /** Of any stored batch. */
    static boolean isAbort(ByteBuffer bytes, int at) {
        return BatchFormat.hasAttribute(bytes, at, BatchFormat.CONTROL_BIT)
                && !read(bytes, at).commit();
    }

    /** Reads a batch that {@link #toBatch} made. */
    static Marker read(ByteBuffer bytes, int at) {
        int end = at + BatchFormat.sizeBytes(bytes, at);
        return new Marker(
                bytes.getLong(at + BatchFormat.PRODUCER_ID),
                bytes.getShort(at + BatchFormat.PRODUCER_EPOCH),
                bytes.getShort(end + TYPE) == 1,
                bytes.getInt(end + COORDINATOR_EPOCH),
                bytes.getLong(end + NUMBER));
    }

    private static byte varint(int below64) {
        return (byte) (below64 << 1);
    }
}
