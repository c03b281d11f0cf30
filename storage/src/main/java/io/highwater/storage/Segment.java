package io.highwater.storage;

import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * The batches of a segment file from its start up to some batch boundary. A whole segment is one such prefix; an index
 * entry and a reader's place are others, and those two do not keep the times.
 */
record Segment(long baseOffset, long endOffset, long sizeBytes, long maxTimestamp, SegmentTimes times) {
    static final int PLACE_BYTES = 4 * Long.BYTES;

    static Segment empty(long baseOffset) {
        return new Segment(baseOffset, baseOffset, 0, BatchFormat.NO_TIMESTAMP, SegmentTimes.NONE);
    }

    /** With a batch that was read. */
    Segment withBatch(ByteBuffer bytes, int at) {
        return withBatch(bytes, at, times);
    }

    /** With a batch that is written. */
    Segment withBatch(ByteBuffer bytes, int at, long uptimeMillis) {
        return withBatch(bytes, at, times.withBatch(bytes, at, uptimeMillis));
    }

    private Segment withBatch(ByteBuffer bytes, int at, SegmentTimes newTimes) {
        return new Segment(
                baseOffset,
                BatchFormat.endOffset(bytes, at),
                sizeBytes + BatchFormat.sizeBytes(bytes, at),
                Math.max(maxTimestamp, BatchFormat.maxTimestamp(bytes, at)),
                newTimes);
    }

    byte[] placeBytes() {
        return ByteBuffer.allocate(PLACE_BYTES)
                .putLong(baseOffset)
                .putLong(endOffset)
                .putLong(sizeBytes)
                .putLong(maxTimestamp)
                .array();
    }

    static Segment readPlace(ByteBuffer in) {
        return new Segment(in.getLong(), in.getLong(), in.getLong(), in.getLong(), SegmentTimes.NONE);
    }

    void writeTo(DataOutputStream out) throws IOException {
        out.write(placeBytes());
        times.writeTo(out);
    }

    static Segment readFrom(ByteBuffer in) {
        return new Segment(in.getLong(), in.getLong(), in.getLong(), in.getLong(), SegmentTimes.readFrom(in));
    }
}
