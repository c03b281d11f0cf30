package io.highwater.storage;

import io.highwater.metadata.PartitionId;
import io.highwater.storage.disk.Blocks;
import io.highwater.storage.disk.Disk;
import io.highwater.storage.disk.DiskFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Reads the frames that a previous run left in its journal. */
final class JournalReader implements Closeable {
    private static final int WINDOW_BYTES = 1 << 20;

    /** Gives the log that an entry of the frame at this position is for, or null to leave the entry out. */
    interface Logs {
        @Nullable
        StoredLog find(PartitionId partition, long position) throws IOException;
    }

    interface Entries {
        void accept(Change.Journalled change, long position) throws IOException;
    }

    private final DiskFile file;
    private final Checkpoint checkpoint;
    private final ByteBuffer window = Blocks.allocate(WINDOW_BYTES);
    private long windowStart = -1;

    /** Set by a frame that is bad although its CRCs hold, which no torn write explains. */
    private boolean malformed;

    JournalReader(Disk disk, Path path, Checkpoint checkpoint) throws IOException {
        this.checkpoint = checkpoint;
        file = disk.open(path, Disk.Access.READ_BLOCKS);
    }

    /** Hands on the entries from the checkpoint up to the first frame that is not whole, and returns that position. */
    long read(Logs logs, Entries entries) throws IOException {
        long position = checkpoint.replayFrom();
        for (ByteBuffer payload = payloadAt(position); payload != null; payload = payloadAt(position)) {
            Chunk chunk = new Chunk(payload, unpooled -> {});
            for (ByteBuffer in = payload.duplicate(); in.hasRemaining(); ) {
                byte type = in.position(JournalFormat.afterPadding(in, in.position()))
                        .get();
                StoredLog log = logs.find(JournalFormat.getPartition(in), position);
                long number = in.getLong();
                int at = in.position();
                if (type == JournalFormat.APPEND) {
                    in.position(at + BatchFormat.sizeBytes(in, at));
                }
                if (log != null) {
                    entries.accept(change(type, log, number, chunk, at), position);
                }
            }
            position += JournalFormat.frameBytes(payload.limit());
        }
        return position;
    }

    private static Change.Journalled change(byte type, StoredLog log, long number, Chunk chunk, int at) {
        return switch (type) {
            case JournalFormat.APPEND -> Change.Append.of(log, chunk, at, number);
            case JournalFormat.HIGH_WATERMARK -> new Change.HighWatermark(log, number);
            default -> new Change.Delete(log);
        };
    }

    /**
     * Whether the frames end in at most a torn one. Each was synced before the next began, so any trace of a later frame
     * proves that the bad one had been durable, and is lost.
     */
    boolean isIntact() throws IOException {
        long end = read((partition, position) -> null, (change, position) -> {});
        if (malformed || file.sizeBytes() != checkpoint.journalBytes() || end < checkpoint.syncedThrough()) {
            return false;
        }
        for (long at = 0; at < checkpoint.journalBytes(); at += Disk.BLOCK_BYTES) {
            if (positionInHeader(load(at)) > end) {
                return false;
            }
        }
        return true;
    }

    private long positionInHeader(int at) {
        boolean valid = window.getInt(at) == JournalFormat.headerCrc(checkpoint.journalId(), window, at);
        long position = window.getLong(at + JournalFormat.POSITION);
        // One block in four billion passes the CRC by chance; it would not also name its own place.
        return valid && position % checkpoint.journalBytes() == windowStart + at ? position : -1;
    }

    private @Nullable ByteBuffer payloadAt(long position) throws IOException {
        int header = load(position);
        if (positionInHeader(header) != position) {
            return null;
        }
        int length = window.getInt(header + JournalFormat.LENGTH);
        if (length < 0 || length > Math.min(file.sizeBytes(), Integer.MAX_VALUE - 2 * Disk.BLOCK_BYTES)) {
            malformed = true;
            return null;
        }
        ByteBuffer frame = ByteBuffer.allocate((int) JournalFormat.frameBytes(length));
        for (int done = 0; done < frame.capacity(); done += Disk.BLOCK_BYTES) {
            frame.put(done, window, load(position + done), Disk.BLOCK_BYTES);
        }
        int crc = Checksum.of(checkpoint.journalId() + position, frame, JournalFormat.HEADER_BYTES, length);
        if (crc != frame.getInt(JournalFormat.HEADER_BYTES + length)) {
            return null;
        }
        ByteBuffer payload = frame.slice(JournalFormat.HEADER_BYTES, length);
        if (!JournalFormat.isWellFormed(payload)) {
            malformed = true;
            return null;
        }
        return payload;
    }

    /** Brings the block at this position into the window, and returns where it lies there. */
    private int load(long position) throws IOException {
        long at = position % checkpoint.journalBytes();
        long start = at - at % WINDOW_BYTES;
        if (start != windowStart) {
            file.read(window.clear(), start);
            window.put(new byte[window.remaining()]);
            windowStart = start;
        }
        return (int) (at - start);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
