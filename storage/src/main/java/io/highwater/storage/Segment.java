package io.highwater.storage;

import java.nio.ByteBuffer;

/**
 * The batches of a segment file from its start up to some batch boundary. A whole segment is one such prefix; an index
 * entry and a reader's place are others.
 */
record Segment(long baseOffset, long endOffset, long sizeBytes, long maxTimestamp) {
    static final int BYTES = 4 * Long.BYTES;

    static Segment empty(long baseOffset) {
        return new Segment(baseOffset, baseOffset, 0, BatchFormat.NO_TIMESTAMP);
    }

    Segment withBatch(ByteBuffer bytes, int at) {
        return new Segment(
                baseOffset,
                BatchFormat.endOffset(bytes, at),
                sizeBytes + BatchFormat.sizeBytes(bytes, at),
                Math.max(maxTimestamp, BatchFormat.maxTimestamp(bytes, at)));
    }

    byte[] toBytes() {
        return ByteBuffer.allocate(BYTES)
                .putLong(baseOffset)
                .putLong(endOffset)
                .putLong(sizeBytes)
                .putLong(maxTimestamp)
                .array();
    }

    static Segment readFrom(ByteBuffer in) {
        return new Segment(in.getLong(), in.getLong(), in.getLong(), in.getLong());
    }
}
