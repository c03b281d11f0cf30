package io.highwater.storage;

import io.highwater.storage.disk.Disk;
import io.highwater.storage.disk.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A segment's index by offset and by time. Slot n holds the segment's prefix before the batch that covers byte (n + 1)
 * times 64 KiB. One that is missing or bad is rebuilt.
 */
final class SegmentIndex {
    static final int INTERVAL_BYTES = 64 << 10;

    /**
     * The outcome of a search.
     *
     * @param prefix the longest one that was found to meet the condition
     * @param metBadSlot whether a longer one may have been missed
     */
    record Found(Segment prefix, boolean metBadSlot) {}

    private final SlotFile file;
    private final long baseOffset;

    SegmentIndex(LogFiles files, long baseOffset) {
        file = new SlotFile(files, baseOffset, LogFiles.INDEX, Segment.PLACE_BYTES);
        this.baseOffset = baseOffset;
    }

    static long fileBytes(Segment segment) {
        return SlotFile.fileBytes(slots(segment.sizeBytes()), Segment.PLACE_BYTES);
    }

    private static long slots(long segmentBytes) {
        return Math.max(0, segmentBytes - 1) / INTERVAL_BYTES;
    }

    /** Takes note of a batch, given the segment before and with it. Batches are noted in order. */
    void note(Segment before, Segment after) {
        for (long slot = slots(before.sizeBytes()); slot < slots(after.sizeBytes()); slot++) {
            file.note(slot, before.placeBytes());
        }
    }

    void writeNoted(Disk disk) throws IOException {
        file.writeNoted(disk);
    }

    boolean holdsNoted(Disk disk) {
        return file.holdsNoted(disk);
    }

    /** Searches by a condition that holds for short prefixes and fails for long ones. */
    Found search(Disk disk, Segment segment, Predicate<Segment> condition) throws IOException {
        Segment best = Segment.empty(baseOffset);
        boolean metBadSlot = false;
        long low = 0;
        long high = slots(segment.sizeBytes());
        if (high == 0) {
            return new Found(best, false);
        }
        try (DiskFile open = file.open(disk)) {
            while (low < high) {
                long middle = (low + high) >>> 1;
                Segment prefix = readSlot(open, middle, segment);
                metBadSlot |= prefix == null;
                if (prefix != null && condition.test(prefix)) {
                    best = prefix;
                    low = middle + 1;
                } else {
                    high = middle;
                }
            }
        } catch (NoSuchFileException e) {
            metBadSlot = true;
        }
        return new Found(best, metBadSlot);
    }

    /** The last batch boundary that the index knows at or before the position, or 0. Reads one slot. */
    long boundaryBefore(Disk disk, Segment segment, long position) throws IOException {
        long slot = Math.min(position / INTERVAL_BYTES, slots(segment.sizeBytes())) - 1;
        if (slot < 0) {
            return 0;
        }
        try (DiskFile open = file.open(disk)) {
            Segment prefix = readSlot(open, slot, segment);
            return prefix == null ? 0 : prefix.sizeBytes();
        } catch (NoSuchFileException e) {
            return 0;
        }
    }

    private @Nullable Segment readSlot(DiskFile open, long slot, Segment segment) throws IOException {
        List<ByteBuffer> read = file.read(open, slot, 1);
        Segment prefix = read.isEmpty() ? null : Segment.readPlace(read.get(0));
        return prefix != null && prefix.fitsIn(segment) ? prefix : null;
    }
}
