package io.highwater.storage;

import io.highwater.storage.disk.Disk;
import io.highwater.storage.disk.DiskFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * A file of numbered slots of one size that describes a segment. It is never synced, so a slot may be missing or bad. Each
 * has a CRC that holds only in its own place.
 */
final class SlotFile {
    private final LogFiles files;
    private final long baseOffset;
    private final String suffix;
    private final int contentBytes;
    private final ByteArrayOutputStream noted = new ByteArrayOutputStream(0);
    private long firstNotedSlot;

    SlotFile(LogFiles files, long baseOffset, String suffix, int contentBytes) {
        this.files = files;
        this.baseOffset = baseOffset;
        this.suffix = suffix;
        this.contentBytes = contentBytes;
    }

    static long fileBytes(long slots, int contentBytes) {
        return slots * (contentBytes + Integer.BYTES);
    }

    /** Between two writes, slots are noted in order and without gaps. */
    void note(long slot, byte[] content) {
        if (noted.size() == 0) {
            firstNotedSlot = slot;
        }
        noted.writeBytes(content);
        noted.writeBytes(ByteBuffer.allocate(Integer.BYTES)
                .putInt(crc(slot, ByteBuffer.wrap(content)))
                .array());
    }

    void writeNoted(Disk disk) throws IOException {
        if (noted.size() > 0) {
            try (DiskFile file = disk.open(files.file(baseOffset, suffix), Disk.Access.WRITE)) {
                file.write(ByteBuffer.wrap(noted.toByteArray()), fileBytes(firstNotedSlot, contentBytes));
            }
            noted.reset();
        }
    }

    /** Whether the file has the noted slots already. One that cannot be read has not. */
    boolean holdsNoted(Disk disk) {
        if (noted.size() == 0) {
            return true;
        }
        ByteBuffer stored = ByteBuffer.allocate(noted.size());
        try (DiskFile file = open(disk)) {
            file.read(stored, fileBytes(firstNotedSlot, contentBytes));
        } catch (IOException e) {
            return false;
        }
        return stored.flip().equals(ByteBuffer.wrap(noted.toByteArray()));
    }

    DiskFile open(Disk disk) throws IOException {
        return disk.open(files.file(baseOffset, suffix), Disk.Access.READ);
    }

    /** The contents of that many slots, or of those before the first that is missing or bad. */
    List<ByteBuffer> read(DiskFile file, long firstSlot, int count) throws IOException {
        int slotBytes = contentBytes + Integer.BYTES;
        ByteBuffer bytes = ByteBuffer.allocate(count * slotBytes);
        file.read(bytes, firstSlot * slotBytes);
        List<ByteBuffer> contents = new ArrayList<>(count);
        for (int at = 0; at + slotBytes <= bytes.position(); at += slotBytes) {
            ByteBuffer content = bytes.slice(at, contentBytes);
            if (bytes.getInt(at + contentBytes) != crc(firstSlot + contents.size(), content)) {
                break;
            }
            contents.add(content);
        }
        return contents;
    }

    private int crc(long slot, ByteBuffer content) {
        long log = files.partition().topicId().getLeastSignificantBits()
                + files.partition().index();
        return Checksum.of((log * 31 + baseOffset) * 31 + slot, content, 0, contentBytes);
    }
}
