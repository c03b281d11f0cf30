package io.highwater.storage;

import java.util.Optional;

/**
 * A topic's settings for the life of its logs.
 *
 * @param segmentMillis how long a segment takes batches
 * @param segmentJitterMillis the most that is taken off that, so that a topic's logs do not all roll at once
 * @param retention {@link Retention#FOREVER} unless the cleanup policy has {@code delete}
 * @param compaction empty unless the cleanup policy has {@code compact}
 */
public record LogSettings(
        long segmentBytes,
        long segmentMillis,
        long segmentJitterMillis,
        Retention retention,
        Optional<Compaction> compaction) {

    /** What a log follows until it is configured. */
    public static final LogSettings KEEP_ALL =
            new LogSettings(1L << 30, Long.MAX_VALUE, 0, Retention.FOREVER, Optional.empty());

    /** {@code retention.ms} and {@code retention.bytes}. A negative one is no limit. */
    public record Retention(long millis, long bytes) {
        public static final Retention FOREVER = new Retention(-1, -1);
    }

    /**
     * {@code delete.retention.ms}, {@code min.compaction.lag.ms}, {@code max.compaction.lag.ms} and {@code
     * min.cleanable.dirty.ratio}.
     */
    public record Compaction(long tombstoneMillis, long minLagMillis, long maxLagMillis, double minDirtyRatio) {}

    public LogSettings withSegmentBytes(long bytes) {
        return new LogSettings(bytes, segmentMillis, segmentJitterMillis, retention, compaction);
    }

    public LogSettings withSegmentMillis(long millis, long jitterMillis) {
        return new LogSettings(segmentBytes, millis, jitterMillis, retention, compaction);
    }

    public LogSettings withRetention(long millis, long bytes) {
        return new LogSettings(
                segmentBytes, segmentMillis, segmentJitterMillis, new Retention(millis, bytes), compaction);
    }

    public LogSettings withCompaction(Compaction rules) {
        return new LogSettings(segmentBytes, segmentMillis, segmentJitterMillis, retention, Optional.of(rules));
    }
}
