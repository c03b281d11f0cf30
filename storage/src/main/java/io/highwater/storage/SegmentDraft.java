package io.highwater.storage;

import io.highwater.storage.disk.Blocks;
import io.highwater.storage.disk.Disk;
import io.highwater.storage.disk.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The file that compaction writes in place of one or more segments. It covers all their offsets, with fillers if need be. */
final class SegmentDraft {
    /** The disk is too full for a draft. */
    static final class NoRoom extends IOException {
        private static final long serialVersionUID = 1;

        NoRoom(String message) {
            super(message);
        }
    }

    private final Headroom headroom;
    private final Disk disk;
    private final Path dataDir;
    private final Path path;
    private final DiskFile file;
    private final Chunk memory;
    private final ByteBuffer staging;
    private final SegmentIndex index;
    private Segment kept;
    private boolean hasRecords;
    private long stagedFrom;

    /** Of the segment that is being copied. A copy is no new write, and must not put off retention. */
    private long writtenUptimeMillis;

    /** Batches from the end of what is kept up to here were left out, and no filler covers them yet. */
    private long leftOutEnd;

    private int leftOutEpoch;

    private SegmentDraft(Cleaner.Tools tools, LogFiles files, long baseOffset, Path path) throws IOException {
        this.path = path;
        disk = tools.disk();
        headroom = tools.headroom();
        dataDir = files.dataDir();
        index = new SegmentIndex(files, baseOffset);
        kept = Segment.empty(baseOffset);
        leftOutEnd = baseOffset;
        memory = tools.pool().take(tools.stepBytes());
        staging = memory.bytes().slice(0, tools.stepBytes());
        try {
            file = disk.open(path, Disk.Access.WRITE_BLOCKS);
        } catch (IOException e) {
            memory.release();
            throw e;
        }
    }

    /** Null if the log was cut or deleted. The monitor keeps a deletion from meeting a new file in its directory. */
    static @Nullable SegmentDraft create(CompactionPlan plan, Cleaner.Tools tools, long baseOffset) throws IOException {
        StoredLog log = plan.log();
        synchronized (log) {
            return plan.isCurrent()
                    ? new SegmentDraft(tools, log.files, baseOffset, log.files.draft(baseOffset, plan.number()))
                    : null;
        }
    }

    /** The batches that follow are this segment's. A draft may use the reserve, but never half of it. */
    void beginSource(Segment source) throws IOException {
        long freeBytes = Math.min(disk.freeBytes(dataDir), headroom.spareBytes());
        if (freeBytes < 2 * source.sizeBytes()) {
            throw new NoRoom("The disk has " + freeBytes + " bytes to spare, and compacting a segment of "
                    + source.sizeBytes() + " bytes needs twice its size.");
        }
        writtenUptimeMillis = source.times().writtenUptimeMillis();
    }

    Segment kept() {
        return kept;
    }

    boolean hasRecords() {
        return hasRecords;
    }

    SegmentIndex index() {
        return index;
    }

    void add(ByteBuffer batch) throws IOException {
        fill();
        write(batch);
        hasRecords |= !EmptyBatches.isEmpty(batch, 0);
    }

    void leaveOut(ByteBuffer batch) throws IOException {
        int epoch = BatchFormat.leaderEpoch(batch, 0);
        long endOffset = BatchFormat.endOffset(batch, 0);
        if (epoch != leftOutEpoch || endOffset - kept.endOffset() > EmptyBatches.MAX_OFFSETS) {
            fill();
        }
        leftOutEpoch = epoch;
        leftOutEnd = endOffset;
    }

    private void fill() throws IOException {
        if (leftOutEnd > kept.endOffset()) {
            write(EmptyBatches.filler(kept.endOffset(), leftOutEnd, leftOutEpoch));
        }
    }

    private void write(ByteBuffer batch) throws IOException {
        for (int done = 0; done < batch.limit(); ) {
            if (!staging.hasRemaining()) {
                writeStaged();
            }
            done += Blocks.putSome(staging, batch, done, batch.limit() - done);
        }
        Segment before = kept;
        kept = kept.withBatch(batch, 0, writtenUptimeMillis);
        index.note(before, kept);
    }

    private void writeStaged() throws IOException {
        if (headroom.space() == DiskSpace.FULL) {
            throw new NoRoom("The disk has filled meanwhile.");
        }
        file.write(Blocks.pad(staging).flip(), stagedFrom);
        stagedFrom += staging.clear().capacity();
    }

    /** Makes the file's bytes durable, and closes it. Its name is for the swap to sync. */
    Segment finish() throws IOException {
        fill();
        writeStaged();
        file.truncate(kept.sizeBytes());
        file.sync();
        file.close();
        memory.release();
        return kept;
    }

    /** In place of {@link #finish}, or after that has failed. */
    void abandon() throws IOException {
        memory.release();
        try (file) {
            disk.delete(path);
        }
    }
}
