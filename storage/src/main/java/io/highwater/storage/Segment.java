package io.highwater.storage;

import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * The batches of a segment file from its start up to some batch boundary. A whole segment is one such prefix; an index
 * entry and a reader's place are others, and those two keep neither the times nor the aborts.
 *
 * @param aborts how many abort markers it has
 */
record Segment(long baseOffset, long endOffset, long sizeBytes, long maxTimestamp, SegmentTimes times, long aborts) {
    static final int PLACE_BYTES = 4 * Long.BYTES;

    private static final long UNKNOWN_END = Long.MAX_VALUE;

    /** A file of which only the length is known. */
    static Segment unread(long baseOffset, long sizeBytes) {
        return new Segment(baseOffset, UNKNOWN_END, sizeBytes, BatchFormat.NO_TIMESTAMP, SegmentTimes.NONE, 0);
    }

    static Segment empty(long baseOffset) {
        return new Segment(baseOffset, baseOffset, 0, BatchFormat.NO_TIMESTAMP, SegmentTimes.NONE, 0);
    }

    /** With a batch that was read. */
    Segment withBatch(ByteBuffer bytes, int at) {
        return withBatch(bytes, at, times, aborts);
    }

    /** With a batch that is written. */
    Segment withBatch(ByteBuffer bytes, int at, long uptimeMillis) {
        return withBatch(
                bytes, at, times.withBatch(bytes, at, uptimeMillis), aborts + (Marker.isAbort(bytes, at) ? 1 : 0));
    }

    private Segment withBatch(ByteBuffer bytes, int at, SegmentTimes newTimes, long newAborts) {
        return new Segment(
                baseOffset,
                BatchFormat.endOffset(bytes, at),
                sizeBytes + BatchFormat.sizeBytes(bytes, at),
                Math.max(maxTimestamp, BatchFormat.maxTimestamp(bytes, at)),
                newTimes,
                newAborts);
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
        return new Segment(in.getLong(), in.getLong(), in.getLong(), in.getLong(), SegmentTimes.NONE, 0);
    }

    void writeTo(DataOutputStream out) throws IOException {
        out.write(placeBytes());
        times.writeTo(out);
        out.writeLong(aborts);
    }

    static Segment readFrom(ByteBuffer in) {
        Segment read = new Segment(
                in.getLong(), in.getLong(), in.getLong(), in.getLong(), SegmentTimes.readFrom(in), in.getLong());
        Malformed.unless(read.isPossible(), "a segment");
        return read;
    }

    /** Whether it may be a place in that segment. */
    boolean fitsIn(Segment whole) {
        return isPossible()
                && baseOffset == whole.baseOffset
                && endOffset <= whole.endOffset
                && sizeBytes <= whole.sizeBytes
                && (whole.endOffset == UNKNOWN_END || (endOffset == whole.endOffset) == (sizeBytes == whole.sizeBytes));
    }

    private boolean isPossible() {
        return Malformed.rising(baseOffset, endOffset)
                && Malformed.rising(sizeBytes)
                && Malformed.rising(aborts, sizeBytes / BatchFormat.HEADER_BYTES)
                && (baseOffset == endOffset) == (sizeBytes == 0);
    }
}
