package io.highwater.storage;

import io.highwater.storage.disk.Blocks;
import io.highwater.storage.disk.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads segment files. It blocks, and is safe on any thread. */
final class SegmentReader {
    private static final int SCAN_WINDOW_BYTES = 1 << 20;

    /** What may lie between the block of an index entry and the batch that is wanted. */
    private static final int LEAD_BYTES = SegmentIndex.INTERVAL_BYTES + Disk.BLOCK_BYTES;

    /** A smaller window wastes too little to look into the index for its end. */
    private static final int TRIM_FROM_BYTES = 4 * SegmentIndex.INTERVAL_BYTES;
    /** How far a read goes on through empty batches in search of a record. */
    private static final int MAX_EMPTY_BYTES = 16 << 10;

    private final Disk disk;
    private final ChunkPool pool;

    SegmentReader(Disk disk, ChunkPool pool) {
        this.disk = disk;
        this.pool = pool;
    }

    StoredAborts aborts(StoredLog log, Extent extent) {
        return new StoredAborts(disk, this, log, extent);
    }

    /** For going through many batches. */
    SegmentCursor scan(LogFiles files, Segment from, Segment whole, @Nullable EpochHistory epochs) throws IOException {
        return scan(files.file(from.baseOffset(), LogFiles.SEGMENT), from, whole, epochs);
    }

    SegmentCursor scan(Path file, Segment from, Segment whole, @Nullable EpochHistory epochs) throws IOException {
        return new SegmentCursor(disk, pool::take, file, from, whole, epochs, SCAN_WINDOW_BYTES);
    }

    /** For a client's search, of which many may come at once. Most end before the next index entry. */
    SegmentCursor scanAsReader(LogFiles files, Segment from, Segment whole, EpochHistory epochs) throws IOException {
        Path file = files.file(from.baseOffset(), LogFiles.SEGMENT);
        return new SegmentCursor(disk, pool::takeForReader, file, from, whole, epochs, LEAD_BYTES);
    }

    /**
     * As {@link PartitionLog#read}, for an offset that is in the files. Some clients move on only by the records that they
     * get, so empty batches do not end it.
     */
    Batches read(StoredLog log, Extent extent, long fromOffset, long endOffset, int maxBytes, boolean atLeastOne)
            throws IOException {
        SharedBatches all = readOnce(log, extent, fromOffset, endOffset, maxBytes, atLeastOne);
        SharedBatches last = all;
        long end = Math.min(endOffset, extent.active().endOffset());
        try {
            while (last.areAllEmpty() && all.sizeBytes() < MAX_EMPTY_BYTES && all.endOffset() < end) {
                last = readOnce(log, extent, all.endOffset(), endOffset, maxBytes - all.sizeBytes(), atLeastOne);
                all = all.followedBy(last);
            }
            return all;
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            all.release();
            throw e;
        }
    }

    /** One read of the disk is the rule. */
    private SharedBatches readOnce(
            StoredLog log, Extent extent, long fromOffset, long endOffset, int maxBytes, boolean atLeastOne)
            throws IOException {
        Segment segment = extent.segmentHolding(fromOffset);
        Segment start = seek(log, extent, segment, prefix -> prefix.endOffset() <= fromOffset);
        int windowBytes = windowBytes(log, segment, start, maxBytes);
        Path file = log.files.file(segment.baseOffset(), LogFiles.SEGMENT);
        try (SegmentCursor cursor =
                new SegmentCursor(disk, pool::takeForReader, file, start, segment, extent.epochs(), windowBytes)) {
            while (cursor.passed().endOffset() <= fromOffset) {
                boolean wanted = cursor.passed().endOffset() == fromOffset;
                if ((wanted && !atLeastOne && cursor.nextExceeds(maxBytes)) || !cursor.next()) {
                    return SharedBatches.none(fromOffset);
                }
            }
            int first = cursor.at();
            int size = cursor.batch().limit();
            long end = cursor.passed().endOffset();
            if (end > endOffset || (size > maxBytes && !atLeastOne)) {
                return SharedBatches.none(fromOffset);
            }
            while (end < endOffset && size < maxBytes && cursor.nextIsAtHand(maxBytes - size) && cursor.next()) {
                if (cursor.passed().endOffset() > endOffset) {
                    break;
                }
                size += cursor.batch().limit();
                end = cursor.passed().endOffset();
            }
            Chunk window = cursor.window().retain();
            SharedBatches batches =
                    new SharedBatches(List.of(window.bytes().slice(first, size)), List.of(window), size, end);
            return size < window.bytes().capacity() / 4 ? batches.compacted(pool) : batches;
        }
    }

    /** Enough for that many bytes of batches after the lead, less the beginning of a large batch that would not fit. */
    private int windowBytes(StoredLog log, Segment segment, Segment start, int maxBytes) throws IOException {
        int most = pool.isStrained() ? SegmentIndex.INTERVAL_BYTES : ChunkPool.STANDARD_BYTES - LEAD_BYTES;
        int windowBytes = LEAD_BYTES + Math.max(0, Math.min(maxBytes, most));
        long from = Blocks.floor(start.sizeBytes());
        if (windowBytes < TRIM_FROM_BYTES || from + windowBytes >= segment.sizeBytes()) {
            return windowBytes;
        }
        long boundary =
                new SegmentIndex(log.files, segment.baseOffset()).boundaryBefore(disk, segment, from + windowBytes);
        // The slot lies up to one interval before the window's end, where small batches may still fit.
        long spareBytes = from + windowBytes - boundary;
        return spareBytes > 2 * SegmentIndex.INTERVAL_BYTES && boundary > from + LEAD_BYTES
                ? (int) (boundary - from)
                : windowBytes;
    }

    /** The longest indexed prefix of the segment that meets the condition. Rebuilds the index if it has to. */
    Segment seek(StoredLog log, Extent extent, Segment segment, Predicate<Segment> condition) throws IOException {
        SegmentIndex index = new SegmentIndex(log.files, segment.baseOffset());
        SegmentIndex.Found found = index.search(disk, segment, condition);
        if (!found.metBadSlot()) {
            return found.prefix();
        }
        try (SegmentCursor cursor = scan(log.files, found.prefix(), segment, extent.epochs())) {
            for (Segment before = cursor.passed(); cursor.next(); before = cursor.passed()) {
                index.note(before, cursor.passed());
            }
        }
        // Under the monitor no cut can begin, so no slot for a removed batch can outlive it.
        synchronized (log) {
            if (log.isCurrent(extent)) {
                index.writeNoted(disk);
            }
        }
        return index.search(disk, segment, condition).prefix();
    }

    /** The offset from which a segment whose file is too short cannot be read. */
    long firstBadOffset(LogFiles files, Segment segment) throws IOException {
        try (SegmentCursor cursor = scan(files, Segment.empty(segment.baseOffset()), segment, null)) {
            long intactEnd = segment.baseOffset();
            while (cursor.next()) {
                intactEnd = cursor.passed().endOffset();
            }
            return intactEnd;
        } catch (DamagedBytes damage) {
            return damage.offset();
        }
    }
}
