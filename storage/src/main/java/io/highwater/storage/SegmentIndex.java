package io.highwater.storage;

import io.highwater.storage.disk.Disk;
import io.highwater.storage.disk.DiskFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A segment's index by offset and by time. Slot n holds the segment's prefix before the batch that covers byte (n + 1)
 * times 64 KiB, and a CRC. The file is never synced, so a slot may be missing or bad, and is then rebuilt.
 */
final class SegmentIndex {
    static final int INTERVAL_BYTES = 64 << 10;
    private static final int SLOT_BYTES = Segment.PLACE_BYTES + Integer.BYTES;

    /**
     * The outcome of a search.
     *
     * @param prefix the longest one that was found to meet the condition
     * @param metBadSlot whether a longer one may have been missed
     */
    record Found(Segment prefix, boolean metBadSlot) {}

    private final LogFiles files;
    private final long baseOffset;
    private final ByteArrayOutputStream noted = new ByteArrayOutputStream(0);
    private long firstNotedSlot;

    SegmentIndex(LogFiles files, long baseOffset) {
        this.files = files;
        this.baseOffset = baseOffset;
    }

    static long fileBytes(Segment segment) {
        return slots(segment.sizeBytes()) * SLOT_BYTES;
    }

    private static long slots(long segmentBytes) {
        return Math.max(0, segmentBytes - 1) / INTERVAL_BYTES;
    }

    /** Takes note of a batch, given the segment before and with it. Batches are noted in order. */
    void note(Segment before, Segment after) {
        for (long slot = slots(before.sizeBytes()); slot < slots(after.sizeBytes()); slot++) {
            if (noted.size() == 0) {
                firstNotedSlot = slot;
            }
            ByteBuffer bytes = ByteBuffer.allocate(SLOT_BYTES).put(before.placeBytes());
            noted.writeBytes(bytes.putInt(crc(slot, bytes)).array());
        }
    }

    void writeNoted(Disk disk) throws IOException {
        if (noted.size() > 0) {
            try (DiskFile file = disk.open(files.file(baseOffset, LogFiles.INDEX), Disk.Access.WRITE)) {
                file.write(ByteBuffer.wrap(noted.toByteArray()), firstNotedSlot * SLOT_BYTES);
            }
            noted.reset();
        }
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
        try (DiskFile file = disk.open(files.file(baseOffset, LogFiles.INDEX), Disk.Access.READ)) {
            while (low < high) {
                long middle = (low + high) >>> 1;
                Segment prefix = readSlot(file, middle);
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

    private @Nullable Segment readSlot(DiskFile file, long slot) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(SLOT_BYTES);
        file.read(bytes, slot * SLOT_BYTES);
        boolean valid = !bytes.hasRemaining() && bytes.getInt(Segment.PLACE_BYTES) == crc(slot, bytes);
        return valid ? Segment.readPlace(bytes.flip()) : null;
    }

    private int crc(long slot, ByteBuffer bytes) {
        long log = files.partition().topicId().getLeastSignificantBits()
                + files.partition().index();
        return Checksum.of((log * 31 + baseOffset) * 31 + slot, bytes, 0, Segment.PLACE_BYTES);
    }
}
