package io.highwater.storage;

import io.highwater.storage.disk.Disk;
import io.highwater.storage.disk.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.util.List;

/** A segment's aborted transactions. Slot n holds the one that its nth abort marker ends. */
final class AbortIndex {
    private static final int ENTRY_BYTES = 4 * Long.BYTES;
    private static final int SLOTS_PER_READ = 128;

    private final SlotFile slots;

    AbortIndex(LogFiles files, long baseOffset) {
        slots = new SlotFile(files, baseOffset, LogFiles.ABORTS, ENTRY_BYTES);
    }

    static long fileBytes(Segment segment) {
        return SlotFile.fileBytes(segment.aborts(), ENTRY_BYTES);
    }

    void note(long slot, AbortedTransaction one) {
        slots.note(
                slot,
                ByteBuffer.allocate(ENTRY_BYTES)
                        .putLong(one.producerId())
                        .putLong(one.firstOffset())
                        .putLong(one.markerOffset())
                        .putLong(one.stableOffset())
                        .array());
    }

    void writeNoted(Disk disk) throws IOException {
        slots.writeNoted(disk);
    }

    /** Takes the search through the segment. Returns false if it stopped at a slot that is missing or bad. */
    boolean search(Disk disk, Segment segment, AbortSearch search) throws IOException {
        try (DiskFile file = slots.open(disk)) {
            long next = 0;
            long high = search.position() > segment.baseOffset() ? segment.aborts() : 0;
            while (high - next > SLOTS_PER_READ) {
                long middle = (next + high) >>> 1;
                List<AbortedTransaction> probe = read(file, segment, middle, 1);
                if (probe.isEmpty()) {
                    return false;
                } else if (probe.get(0).markerOffset() < search.position()) {
                    next = middle + 1;
                } else {
                    high = middle;
                }
            }
            while (next < segment.aborts() && !search.isComplete()) {
                List<AbortedTransaction> some =
                        read(file, segment, next, (int) Math.min(SLOTS_PER_READ, segment.aborts() - next));
                if (some.isEmpty()) {
                    return false;
                }
                search.goThrough(some);
                next += some.size();
            }
            return true;
        } catch (NoSuchFileException e) {
            return false;
        }
    }

    boolean isIntact(Disk disk, Segment segment) throws IOException {
        try (DiskFile file = slots.open(disk)) {
            for (long next = 0; next < segment.aborts(); next += SLOTS_PER_READ) {
                int count = (int) Math.min(SLOTS_PER_READ, segment.aborts() - next);
                if (read(file, segment, next, count).size() < count) {
                    return false;
                }
            }
            return true;
        } catch (NoSuchFileException e) {
            return false;
        }
    }

    /** Up to the first slot that is missing, bad or impossible. */
    private List<AbortedTransaction> read(DiskFile file, Segment segment, long firstSlot, int count)
            throws IOException {
        return slots.read(file, firstSlot, count).stream()
                .map(in -> new AbortedTransaction(in.getLong(), in.getLong(), in.getLong(), in.getLong()))
                .takeWhile(one -> isPossibleIn(segment, one))
                .toList();
    }

    /** A search goes on from the marker and ends by the stable offset, so either could make it miss later aborts. */
    private static boolean isPossibleIn(Segment segment, AbortedTransaction one) {
        return Malformed.rising(segment.baseOffset(), one.markerOffset(), segment.endOffset() - 1)
                && Malformed.rising(one.firstOffset(), one.markerOffset())
                && Malformed.rising(one.stableOffset(), one.markerOffset() + 1);
    }
}
