package io.highwater.storage;

import io.highwater.storage.disk.Blocks;
import io.highwater.storage.disk.Disk;
import io.highwater.storage.disk.DiskFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.CRC32C;

/** The journal's file, for writing. One thread writes frames; another may prepare the space ahead of it. */
final class JournalRing implements Closeable {
    static final int STAGING_BYTES = 4 << 20;
    static final int PREPARE_STEP_BYTES = 1 << 20;
    private static final int PREPARE_AHEAD_BYTES = 8 << 20;

    private final DiskFile file;
    private final DiskFile fileForZeros;
    private final long id;
    private final long sizeBytes;
    private final long firstPosition;
    private final Staging staging;
    private final ByteBuffer zeros;
    private final ByteBuffer fields = ByteBuffer.allocate(JournalFormat.ENTRY_BYTES);

    /** Guards the raising of {@link #preparedBytes}, so that zeros never land on a frame. */
    private final Object preparing = new Object();

    private final AtomicLong preparedBytes = new AtomicLong();
    private final AtomicLong head;

    /** Creates a sparse file of full length, so that a start is quick and a file that was cut short is noticed. */
    JournalRing(Disk disk, Path path, long id, long sizeBytes, long firstPosition) throws IOException {
        this.id = id;
        this.sizeBytes = sizeBytes;
        this.firstPosition = firstPosition;
        head = new AtomicLong(firstPosition);
        staging = new Staging((int) Math.min(STAGING_BYTES, sizeBytes));
        zeros = Blocks.allocate((int) Math.min(PREPARE_STEP_BYTES, sizeBytes));
        try (DiskFile created = disk.open(path, Disk.Access.WRITE_BLOCKS)) {
            created.write(zeros.slice(0, Disk.BLOCK_BYTES), sizeBytes - Disk.BLOCK_BYTES);
            created.sync();
        }
        file = disk.open(path, Disk.Access.WRITE_BLOCKS_SYNCED);
        fileForZeros = disk.open(path, Disk.Access.WRITE_BLOCKS);
    }

    long sizeBytes() {
        return sizeBytes;
    }

    /** Checkpoints keep half of the ring free, so a batch of a third always fits in the end. */
    int maxBatchBytes() {
        return (int) Math.min(BatchFormat.MAX_BYTES, sizeBytes / 3);
    }

    /** The position of the next frame. */
    long head() {
        return head.get();
    }

    long writtenBytes() {
        return head() - firstPosition;
    }

    /** The part of the file that takes no space on the disk yet. */
    long unallocatedBytes() {
        return sizeBytes - preparedBytes.get();
    }

    /** Whether only a few more frames will find their blocks allocated. */
    boolean runsShort() {
        return preparedBytes.get() < Math.min(sizeBytes, writtenBytes() + PREPARE_STEP_BYTES / 4);
    }

    /** Returns once the frame is durable. */
    void write(List<Change> changes, int payloadBytes) throws IOException {
        long position = head();
        fields.clear().putInt(0).putInt(payloadBytes).putLong(position);
        stage(fields.putInt(0, JournalFormat.headerCrc(id, fields, 0)).flip());
        CRC32C crc = Checksum.seeded(id + position);
        for (Change change : changes) {
            if (change instanceof Change.Append append) {
                put(zeros.slice(0, JournalFormat.paddingBytes(append, staging.sizeBytes())), crc);
                put(entry(JournalFormat.APPEND, append.log(), append.segmentBytes()), crc);
                put(append.bytes(), crc);
            } else if (change instanceof Change.HighWatermark mark) {
                put(entry(JournalFormat.HIGH_WATERMARK, mark.log(), mark.offset()), crc);
            } else if (change instanceof Change.Delete delete) {
                put(entry(JournalFormat.DELETE, delete.log(), 0), crc);
            }
        }
        put(fields.clear().putInt((int) crc.getValue()).flip(), crc);
        writeStaged();
    }

    private ByteBuffer entry(byte type, StoredLog log, long number) {
        JournalFormat.putPartition(fields.clear().put(type), log.partition());
        return fields.putLong(number).flip();
    }

    private void put(ByteBuffer bytes, CRC32C crc) throws IOException {
        crc.update(bytes);
        stage(bytes);
    }

    private void stage(ByteBuffer bytes) throws IOException {
        for (int from = 0; from < bytes.limit(); ) {
            if (staging.isFull()) {
                writeStaged();
            }
            from += staging.putSome(bytes, from, bytes.limit() - from);
        }
    }

    private void writeStaged() throws IOException {
        int length = staging.seal();
        long reach = Math.min(sizeBytes, writtenBytes() + length);
        if (reach > preparedBytes.get()) {
            synchronized (preparing) {
                preparedBytes.accumulateAndGet(reach, Math::max);
            }
        }
        long at = head() % sizeBytes;
        int beforeWrap = (int) Math.min(length, sizeBytes - at);
        staging.write(0, beforeWrap, file, at);
        if (beforeWrap < length) {
            staging.write(beforeWrap, length, file, 0);
        }
        head.addAndGet(length);
        staging.clear();
    }

    /**
     * On the first lap, fills a little of the file ahead of the frames with zeros. A synced write to blocks that exist is
     * much quicker than one that has to allocate them. Returns whether it did anything.
     */
    boolean prepareAhead() throws IOException {
        synchronized (preparing) {
            long from = preparedBytes.get();
            if (from >= Math.min(sizeBytes, writtenBytes() + PREPARE_AHEAD_BYTES)) {
                return false;
            }
            int length = (int) Math.min(zeros.capacity(), sizeBytes - from);
            fileForZeros.write(zeros.slice(0, length), from);
            fileForZeros.sync();
            preparedBytes.set(from + length);
            return true;
        }
    }

    @Override
    public void close() throws IOException {
        try (fileForZeros) {
            file.close();
        }
    }
}
