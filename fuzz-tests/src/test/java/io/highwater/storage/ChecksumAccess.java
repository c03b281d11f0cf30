package io.highwater.storage;

import io.highwater.metadata.PartitionId;
import io.highwater.storage.disk.Disk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;

/** Makes the checksums of changed bytes true again, so that a fuzzer gets to the code behind them. */
public final class ChecksumAccess {
    private static final int SLOT_CONTENT_BYTES = 32;

    private ChecksumAccess() {}

    /** Sets the length too, for a batch that fills the buffer. */
    public static void sealBatch(ByteBuffer batch) {
        if (batch.limit() >= BatchFormat.HEADER_BYTES) {
            BatchFormat.seal(batch);
        }
    }

    /** As far as their lengths lead. */
    public static void sealBatches(ByteBuffer bytes) {
        for (int at = 0; at + BatchFormat.HEADER_BYTES <= bytes.limit(); at += BatchFormat.sizeBytes(bytes, at)) {
            int size = BatchFormat.sizeBytes(bytes, at);
            if (size < BatchFormat.HEADER_BYTES || size > bytes.limit() - at) {
                return;
            }
            sealBatch(bytes.slice(at, size));
        }
    }

    /** For any file of a store, given what it holds now. */
    public static void sealFile(Disk disk, Path file, ByteBuffer bytes) throws IOException {
        String name = file.getFileName().toString();
        String suffix = name.substring(Math.max(0, name.lastIndexOf('.')));
        List<Long> offset = LogFiles.offsets(List.of(name), suffix);
        switch (suffix) {
            case Catalog.FILE -> sealCatalog(bytes);
            case ".journal" -> {
                String id = name.substring(name.lastIndexOf('-') + 1, name.lastIndexOf('.'));
                sealJournal(Long.parseUnsignedLong(id, 16), bytes);
            }
            case LogFiles.SEGMENT -> sealBatches(bytes);
            case LogFiles.SNAPSHOT -> {
                if (bytes.limit() > Integer.BYTES) {
                    bytes.putInt(0, Checksum.of(offset.get(0), bytes, Integer.BYTES, bytes.limit() - Integer.BYTES));
                }
            }
            case LogFiles.INDEX, LogFiles.ABORTS -> {
                Path directory = file.getParent();
                PartitionId partition =
                        LogFiles.partitionOf(directory.getFileName().toString()).orElseThrow();
                LogFiles files = new LogFiles(directory.getParent(), partition);
                sealSlots(disk, new SlotFile(files, offset.get(0), suffix, SLOT_CONTENT_BYTES), bytes);
                return;
            }
            default -> {}
        }
        SmallFiles.replace(disk, file.getParent(), name, bytes);
    }

    private static void sealCatalog(ByteBuffer bytes) {
        for (int at = 0; at + Disk.BLOCK_BYTES <= bytes.limit(); at += Disk.BLOCK_BYTES) {
            int length = bytes.getInt(at + Integer.BYTES);
            if (bytes.getLong(at + Long.BYTES) == at && length > Integer.BYTES && length <= bytes.limit() - at) {
                bytes.putInt(at, Checksum.of(at, bytes, at + Integer.BYTES, length - Integer.BYTES));
            }
        }
    }

    private static void sealJournal(long id, ByteBuffer bytes) {
        for (int at = 0; at + Disk.BLOCK_BYTES <= bytes.limit(); at += Disk.BLOCK_BYTES) {
            long position = bytes.getLong(at + JournalFormat.POSITION);
            int length = bytes.getInt(at + JournalFormat.LENGTH);
            int payload = at + JournalFormat.HEADER_BYTES;
            if (position > 0 && position % Disk.BLOCK_BYTES == 0) {
                bytes.putInt(at, JournalFormat.headerCrc(id, bytes, at));
                if (length >= 0 && length <= bytes.limit() - payload - Integer.BYTES) {
                    bytes.putInt(payload + length, Checksum.of(id + position, bytes, payload, length));
                }
            }
        }
    }

    private static void sealSlots(Disk disk, SlotFile file, ByteBuffer bytes) throws IOException {
        for (int slot = 0; SlotFile.fileBytes(slot + 1, SLOT_CONTENT_BYTES) <= bytes.limit(); slot++) {
            byte[] content = new byte[SLOT_CONTENT_BYTES];
            bytes.get((int) SlotFile.fileBytes(slot, SLOT_CONTENT_BYTES), content);
            file.note(slot, content);
        }
        file.writeNoted(disk);
    }
}
