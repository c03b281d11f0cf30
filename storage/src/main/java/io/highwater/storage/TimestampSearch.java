package io.highwater.storage;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Optional;

/** Finds records by time in a log's segment files. It blocks. Only batches that end at or before an offset count. */
final class TimestampSearch {
    private final SegmentReader reader;
    private final StoredLog log;
    private final Extent extent;
    private final long endOffset;

    TimestampSearch(SegmentReader reader, StoredLog log, long endOffset) {
        this.reader = reader;
        this.log = log;
        this.endOffset = endOffset;
        extent = log.extent();
    }

    long maxTimestamp() throws IOException {
        long max = BatchFormat.NO_TIMESTAMP;
        for (Segment segment : extent.segmentsBelow(endOffset)) {
            max = Math.max(max, withinRange(segment).maxTimestamp());
        }
        return max;
    }

    private Segment withinRange(Segment segment) throws IOException {
        if (segment.endOffset() <= endOffset) {
            return segment;
        }
        Segment within = reader.seek(log, extent, segment, prefix -> prefix.endOffset() <= endOffset);
        try (SegmentCursor cursor = reader.scan(log.files, within, segment.sizeBytes(), extent.epochs())) {
            while (cursor.next() && cursor.passed().endOffset() <= endOffset) {
                within = cursor.passed();
            }
        }
        return within;
    }

    Optional<TimedOffset> firstAtOrAfter(long timestamp) throws IOException {
        for (Segment segment : extent.segmentsBelow(endOffset)) {
            if (segment.maxTimestamp() >= timestamp) {
                Segment start = reader.seek(log, extent, segment, prefix -> prefix.maxTimestamp() < timestamp);
                try (SegmentCursor cursor = reader.scan(log.files, start, segment.sizeBytes(), extent.epochs())) {
                    while (cursor.next() && cursor.passed().endOffset() <= endOffset) {
                        if (cursor.passed().maxTimestamp() >= timestamp) {
                            return inBatch(cursor.batch(), timestamp);
                        }
                    }
                }
            }
        }
        return Optional.empty();
    }

    /** The first record at or after the timestamp, in a batch whose largest timestamp is. */
    static Optional<TimedOffset> inBatch(ByteBuffer batch, long timestamp) {
        long baseOffset = BatchFormat.baseOffset(batch, 0);
        int epoch = BatchFormat.leaderEpoch(batch, 0);
        if (BatchFormat.hasAttribute(batch, 0, BatchFormat.LOG_APPEND_TIME_BIT)) {
            return Optional.of(new TimedOffset(baseOffset, BatchFormat.maxTimestamp(batch, 0), epoch));
        }
        try (RecordCursor records = new RecordCursor(batch, Long.MAX_VALUE)) {
            for (int left = batch.getInt(BatchFormat.RECORD_COUNT); left > 0; left--) {
                records.next();
                if (records.timestamp() >= timestamp) {
                    return Optional.of(new TimedOffset(baseOffset + records.offsetDelta(), records.timestamp(), epoch));
                }
            }
        }
        return Optional.empty();
    }
}
