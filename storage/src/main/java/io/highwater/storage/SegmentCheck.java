package io.highwater.storage;

import io.highwater.storage.disk.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Checks one segment in steps. Bad batches can only be reported. The files beside it are derived from the batches, so
 * those that are bad are written again.
 */
final class SegmentCheck {
    private static final int STEP_BYTES = 1 << 20;

    record Tools(Disk disk, ChunkPool pool, SegmentReader reader, Headroom headroom) {}

    private interface Rewrite {
        void run() throws IOException;
    }

    /** The files that it has written again. */
    final Set<Path> rebuilt = new LinkedHashSet<>();

    private final Tools tools;
    private final Disk disk;
    private final StoredLog log;
    private final Extent extent;
    private final Segment segment;
    private final ProducerSnapshots snapshots;

    /** Follows the batches, while the snapshot at the segment's end has to be made again. */
    private final @Nullable Producers producers;

    private Segment passed;

    /** Begins shortly before the offset, or with the first segment if that is gone. */
    SegmentCheck(Tools tools, StoredLog log, Extent extent, long offset) throws IOException {
        this.tools = tools;
        this.log = log;
        this.extent = extent;
        disk = tools.disk();
        snapshots = new ProducerSnapshots(disk);
        segment = extent.segmentHolding(offset);
        passed = new SegmentIndex(log.files, segment.baseOffset())
                .search(disk, segment, prefix -> prefix.endOffset() <= offset)
                .prefix();
        producers = passed.sizeBytes() == 0 && lacksSnapshot() ? producersAtStart() : null;
    }

    private boolean lacksSnapshot() throws IOException {
        return segment.baseOffset() < extent.active().baseOffset()
                && snapshots.producersAt(log.files, segment.endOffset()) == null;
    }

    private @Nullable Producers producersAtStart() throws IOException {
        // A transaction that was open then would stay so for ever if compaction has removed its marker since.
        if (segment.baseOffset() < extent.tombstoneHorizon()) {
            return null;
        }
        return segment.baseOffset() == 0 ? new Producers() : snapshots.producersAt(log.files, segment.baseOffset());
    }

    Extent extent() {
        return extent;
    }

    /** Everything from its beginning up to here is good. */
    long offset() {
        return passed.endOffset();
    }

    boolean finished() {
        return passed.sizeBytes() >= segment.sizeBytes();
    }

    /** Returns about how many bytes it has read. */
    long step() throws IOException {
        long fromBytes = passed.sizeBytes();
        SegmentIndex index = new SegmentIndex(log.files, segment.baseOffset());
        Path file = log.files.file(segment.baseOffset(), LogFiles.SEGMENT);
        try (SegmentCursor cursor = new SegmentCursor(
                disk, tools.pool()::takeForReader, file, passed, segment, extent.epochs(), STEP_BYTES)) {
            for (boolean more = true; more && cursor.next(); more = cursor.nextIsAtHand(STEP_BYTES)) {
                index.note(passed, cursor.passed());
                passed = cursor.passed();
                if (producers != null) {
                    producers.apply(cursor.batch(), 0, segment.times().writtenUptimeMillis());
                }
            }
        }
        if (!index.holdsNoted(disk)) {
            rewrite(segment.baseOffset(), LogFiles.INDEX, () -> index.writeNoted(disk));
        }
        return passed.sizeBytes() - fromBytes + (finished() ? finish() : 0);
    }

    private long finish() throws IOException {
        Producers atEnd = producers;
        if (atEnd != null) {
            rewrite(segment.endOffset(), LogFiles.SNAPSHOT, () -> snapshots.write(log.files, segment, atEnd, true));
        }
        // Where compaction has been, no entry is needed.
        if (segment.aborts() == 0 || segment.baseOffset() < extent.compactedOffset()) {
            return 0;
        }
        AbortIndex aborts = new AbortIndex(log.files, segment.baseOffset());
        if (aborts.isIntact(disk, segment) || tools.headroom().space() == DiskSpace.FULL) {
            return AbortIndex.fileBytes(segment);
        }
        tools.reader().aborts(log, extent).rebuild(aborts, segment);
        rebuilt.add(log.files.file(segment.baseOffset(), LogFiles.ABORTS));
        return AbortIndex.fileBytes(segment) + segment.sizeBytes();
    }

    /** Under the monitor no cut or swap can begin, so nothing that describes removed batches can outlive them. */
    private void rewrite(long offset, String suffix, Rewrite rewrite) throws IOException {
        if (tools.headroom().space() == DiskSpace.FULL) {
            return;
        }
        synchronized (log) {
            if (log.isCurrent(extent)) {
                rewrite.run();
                rebuilt.add(log.files.file(offset, suffix));
            }
        }
    }
}
