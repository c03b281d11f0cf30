package io.highwater.storage;

import io.highwater.metadata.PartitionId;
import java.util.List;
import java.util.SplittableRandom;

/** When a log rolls by time, and which of its segments retention deletes. */
record RetentionRules(LogSettings settings, Now now) {
    /**
     * Producers choose the timestamps. Records that arrive old can still be read for this long, and do not make a segment
     * of every batch.
     */
    static final long GRACE_MILLIS = 30_000;

    /** Beside limits longer than this, it does not matter that a batch may wait a minute to reach its segment. */
    private static final long SHORT_MILLIS = 600_000;

    /**
     * What retention makes of a log.
     *
     * @param startOffset what lies below it may go
     * @param waitMillis until time alone changes that
     */
    record Verdict(long startOffset, long waitMillis) {}

    /** Whether batches that are only in the journal could change a decision. */
    boolean needsWritten(LogState state, long unwrittenBytes) {
        LogSettings.Retention retention = settings.retention();
        return rollMillis() < SHORT_MILLIS
                || (retention.millis() >= 0 && retention.millis() < SHORT_MILLIS)
                || state.active.sizeBytes() + unwrittenBytes > settings.segmentBytes();
    }

    long untilRoll(PartitionId partition, Segment active) {
        if (active.sizeBytes() == 0) {
            return Now.NEVER;
        }
        long spanMillis = rollMillis() - jitterMillis(partition, active);
        long first = active.times().firstTimestamp();
        // Running time leaves out the time that the broker was down; the records' own times do not.
        boolean spansMore = first >= 0 && active.maxTimestamp() - first > spanMillis;
        return now.untilUptime(
                active.times().openedUptimeMillis(), spansMore ? Math.min(spanMillis, GRACE_MILLIS) : spanMillis);
    }

    /** Only closed segments are compacted, so the longest lag bounds a segment's time too. */
    private long rollMillis() {
        return Math.min(
                settings.segmentMillis(),
                settings.compaction().map(LogSettings.Compaction::maxLagMillis).orElse(Now.NEVER));
    }

    /** The same at every look, and on every replica. */
    private long jitterMillis(PartitionId partition, Segment active) {
        long most = Math.min(settings.segmentJitterMillis(), rollMillis());
        long seed = (partition.topicId().hashCode() * 31L + partition.index()) * 31 + active.baseOffset();
        return most <= 0 ? 0 : new SplittableRandom(seed).nextLong(most);
    }

    /** Whole segments go, oldest first: those that have expired, and those without which the log still has its size. */
    Verdict judge(LogState state, long unwrittenBytes) {
        LogSettings.Retention retention = settings.retention();
        long start = state.startOffset;
        if (retention.millis() < 0 && retention.bytes() < 0) {
            return new Verdict(start, Now.NEVER);
        }
        List<Segment> segments = state.segments();
        long leftBytes =
                unwrittenBytes + segments.stream().mapToLong(Segment::sizeBytes).sum();
        for (Segment segment : unwrittenBytes > 0 ? state.closed : segments) {
            leftBytes -= segment.sizeBytes();
            if (segment.endOffset() > state.highWatermark) {
                break;
            }
            if (segment.endOffset() > start) {
                long waitMillis = untilExpiry(segment, retention.millis());
                if (waitMillis > 0 && (retention.bytes() < 0 || leftBytes < retention.bytes())) {
                    return new Verdict(start, waitMillis);
                }
                start = segment.endOffset();
            }
        }
        return new Verdict(start, Now.NEVER);
    }

    private long untilExpiry(Segment segment, long retentionMillis) {
        if (retentionMillis < 0) {
            return Now.NEVER;
        }
        long written = segment.times().writtenUptimeMillis();
        return Math.max(
                now.untilAged(segment.maxTimestamp(), written, retentionMillis),
                now.untilUptime(written, Math.min(retentionMillis, GRACE_MILLIS)));
    }
}
