package io.highwater.storage;

import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * What rolling, retention and compaction know of a segment's age, beside its largest timestamp.
 *
 * @param firstTimestamp of the first batch that has one
 * @param openedUptimeMillis the store's running time at the first write
 * @param writtenUptimeMillis and at the last
 * @param deleteHorizon the earliest time at which one of its tombstones expires
 */
record SegmentTimes(long firstTimestamp, long openedUptimeMillis, long writtenUptimeMillis, long deleteHorizon) {
    static final SegmentTimes NONE = new SegmentTimes(BatchFormat.NO_TIMESTAMP, Now.NEVER, 0, Now.NEVER);

    SegmentTimes withBatch(ByteBuffer bytes, int at, long uptimeMillis) {
        return new SegmentTimes(
                firstTimestamp < 0 ? BatchFormat.maxTimestamp(bytes, at) : firstTimestamp,
                Math.min(openedUptimeMillis, uptimeMillis),
                Math.max(writtenUptimeMillis, uptimeMillis),
                Math.min(deleteHorizon, BatchFormat.deleteHorizon(bytes, at)));
    }

    void writeTo(DataOutputStream out) throws IOException {
        out.writeLong(firstTimestamp);
        out.writeLong(openedUptimeMillis);
        out.writeLong(writtenUptimeMillis);
        out.writeLong(deleteHorizon);
    }

    static SegmentTimes readFrom(ByteBuffer in) {
        return new SegmentTimes(in.getLong(), in.getLong(), in.getLong(), in.getLong());
    }
}
