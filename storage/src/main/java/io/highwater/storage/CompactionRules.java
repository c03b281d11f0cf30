package io.highwater.storage;

import java.util.List;

/** When a log is compacted, how far, and which of its segments become one. */
record CompactionRules(LogSettings settings, LogSettings.Compaction compaction, long keepTombstonesFrom) {

    /**
     * What compaction makes of a log.
     *
     * @param segments the first ones of the log, as far as they may be compacted
     * @param waitMillis until they should be, or until more may be; zero or less if they should be now
     */
    record Verdict(List<Segment> segments, long waitMillis) {}

    /** The goal is where an earlier pass would have ended, had it had room for all the keys. */
    Verdict judge(LogState state, long goalOffset, Now now) {
        long compacted = state.compaction.compactedOffset;
        long waitMillis = Now.NEVER;
        long cleanBytes = 0;
        long dirtyBytes = 0;
        int count = 0;
        for (Segment segment : state.closed) {
            SegmentTimes times = segment.times();
            if (segment.endOffset() > stableOffset(state)) {
                break;
            }
            if (segment.endOffset() <= compacted) {
                cleanBytes += segment.sizeBytes();
            } else {
                long tooYoungMillis = compaction.minLagMillis() <= 0
                        ? 0
                        : now.untilAged(segment.maxTimestamp(), times.writtenUptimeMillis(), compaction.minLagMillis());
                if (tooYoungMillis > 0) {
                    waitMillis = Math.min(waitMillis, tooYoungMillis);
                    break;
                }
                dirtyBytes += segment.sizeBytes();
                waitMillis = Math.min(
                        waitMillis,
                        now.untilAged(times.firstTimestamp(), times.openedUptimeMillis(), compaction.maxLagMillis()));
            }
            if (segment.endOffset() <= tombstonesExpireBelow(state)) {
                waitMillis = Math.min(waitMillis, now.untilWallClock(times.deleteHorizon(), 0));
            }
            count++;
        }
        boolean dirtyEnough = dirtyBytes > 0
                && (compacted < goalOffset || dirtyBytes >= compaction.minDirtyRatio() * (cleanBytes + dirtyBytes));
        return new Verdict(state.closed.subList(0, count), dirtyEnough ? 0 : waitMillis);
    }

    /** What lies below it is final. A record that may yet be taken back must supersede nothing. */
    private static long stableOffset(LogState state) {
        return state.transactions.stableOffset(state.highWatermark);
    }

    /** A tombstone goes only once an earlier pass has durably removed all that it hides. */
    long tombstonesExpireBelow(LogState state) {
        return Math.min(
                keepTombstonesFrom, Math.min(state.compaction.compactedOffset, state.compaction.unfilteredOffset));
    }

    /** Whether the next segment goes into the same file as what has been kept of those before it. */
    boolean merges(Segment kept, boolean keptRecords, Segment next) {
        // Retention deletes whole segments, so one that kept taking in newer records would never expire.
        long retentionMillis = settings.retention().millis();
        long first = kept.times().firstTimestamp();
        long spanMillis = first < 0
                ? next.times().writtenUptimeMillis() - kept.times().openedUptimeMillis()
                : next.maxTimestamp() - first;
        boolean closeInTime = retentionMillis < 0 || spanMillis <= retentionMillis / 4;
        return !keptRecords || (closeInTime && kept.sizeBytes() + next.sizeBytes() <= settings.segmentBytes());
    }
}
