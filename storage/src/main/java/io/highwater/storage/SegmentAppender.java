package io.highwater.storage;

import io.highwater.storage.disk.Blocks;
import io.highwater.storage.disk.Disk;
import io.highwater.storage.disk.DiskFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Writes journalled batches to their segment files, in whole blocks, through a bounded cache of open files. */
final class SegmentAppender implements Closeable {
    /** A log is written once it has this much waiting. */
    static final int PIECE_BYTES = 1 << 20;

    private static final int MAX_OPEN_FILES = 512;

    private static final class OpenSegment {
        final DiskFile file;

        /** The bytes after the last block boundary, which the next write begins with. */
        byte[] lastBlock = new byte[0];

        /** The file has lost whole blocks, or never had them. A write would lengthen it to a size that nothing proves. */
        boolean endsEarly;

        OpenSegment(DiskFile file) {
            this.file = file;
        }
    }

    private final Disk disk;
    private final SegmentReader reader;
    private final ProducerSnapshots snapshots;
    private final StoreStatus status;
    private final Map<StoredLog, OpenSegment> open = new LinkedHashMap<>(16, 0.75f, true);
    private final Staging staging = new Staging(2 * PIECE_BYTES);
    private final ByteBuffer block = Blocks.allocate(Disk.BLOCK_BYTES);
    private Consumer<StoredLog> onDamage = log -> {};

    SegmentAppender(Disk disk, SegmentReader reader, ProducerSnapshots snapshots, StoreStatus status) {
        this.disk = disk;
        this.reader = reader;
        this.snapshots = snapshots;
        this.status = status;
    }

    /** Names who hears of a log whose file turns out to have lost bytes. */
    void reportDamageTo(Consumer<StoredLog> listener) {
        onDamage = listener;
    }

    void writeUnwritten(StoredLog log) throws IOException {
        if (log.unwritten.isEmpty()) {
            return;
        }
        if (log.state.isEmpty()) {
            // After a reset the first batch may begin before the log's start, and its segment does too.
            closeFile(log);
            log.state.active = Segment.empty(log.unwritten.get(0).baseOffset());
        }
        // Notices a file that has lost bytes, and puts a missing directory back, before a roll builds on either.
        if (openActive(log).endsEarly) {
            roll(log);
        }
        for (int next = 0; next < log.unwritten.size(); ) {
            if (!fitsActive(log, log.unwritten.get(next))) {
                roll(log);
            }
            next = writeToActive(log, next);
        }
        log.unwritten.clear();
        log.unwrittenBytes = 0;
        log.publish();
    }

    /** Closes the active segment, unless it is empty. */
    void roll(StoredLog log) throws IOException {
        if (log.state.active.sizeBytes() > 0) {
            openActive(log);
            sync(log);
            closeFile(log);
            snapshots.writeSynced(log);
            log.state.roll();
        }
    }

    /** Depends on the batches and the limit alone, so that all replicas roll at the same offsets. */
    private static boolean fitsActive(StoredLog log, Change.Append batch) {
        long size = log.state.active.sizeBytes();
        return size == 0 || size + batch.sizeBytes() <= batch.segmentBytes();
    }

    /** Writes the batches from this index on, as far as they fit, and returns the index of the next. */
    private int writeToActive(StoredLog log, int first) throws IOException {
        LogState state = log.state;
        OpenSegment segment = openActive(log);
        log.segmentUnsynced = true;
        log.directoryUnsynced |= state.active.sizeBytes() == 0;
        SegmentIndex index = new SegmentIndex(log.files, state.active.baseOffset());
        AbortIndex aborts = new AbortIndex(log.files, state.active.baseOffset());
        long position = Blocks.floor(state.active.sizeBytes());
        staging.clear();
        staging.putSome(ByteBuffer.wrap(segment.lastBlock), 0, segment.lastBlock.length);
        int next = first;
        for (; next < log.unwritten.size() && fitsActive(log, log.unwritten.get(next)); next++) {
            Change.Append batch = log.unwritten.get(next);
            for (int done = 0; done < batch.sizeBytes(); ) {
                if (staging.isFull()) {
                    position += writeStaged(segment, position);
                }
                done += staging.putSome(batch.chunk().bytes(), batch.position() + done, batch.sizeBytes() - done);
            }
            Segment before = state.active;
            AbortedTransaction aborted = state.apply(batch.chunk().bytes(), batch.position(), status.uptimeMillis());
            if (aborted != null) {
                aborts.note(before.aborts(), aborted);
            }
            index.note(before, state.active);
            snapshots.writeIfDue(log, before);
        }
        segment.lastBlock = staging.lastBlock();
        writeStaged(segment, position);
        index.writeNoted(disk);
        aborts.writeNoted(disk);
        return next;
    }

    private int writeStaged(OpenSegment segment, long position) throws IOException {
        int length = staging.seal();
        staging.write(0, length, segment.file, position);
        staging.clear();
        return length;
    }

    /** Takes the padding off the active segment. */
    void trim(StoredLog log) throws IOException {
        if (log.segmentUnsynced) {
            DiskFile file = openActive(log).file;
            // What follows the end of a damaged log may be worth setting aside.
            if (!log.state.damaged() && file.sizeBytes() > log.state.active.sizeBytes()) {
                file.truncate(log.state.active.sizeBytes());
            }
        }
    }

    /** Makes the active segment durable, without padding. */
    void sync(StoredLog log) throws IOException {
        if (log.segmentUnsynced) {
            trim(log);
            openActive(log).file.sync();
            log.segmentUnsynced = false;
        }
    }

    byte[] lastBlock(StoredLog log) throws IOException {
        return log.state.active.sizeBytes() % Disk.BLOCK_BYTES == 0 ? new byte[0] : openActive(log).lastBlock;
    }

    /** Puts the catalog's copy of the last block back, in case a later write of that block was torn. */
    void restoreLastBlock(StoredLog log, ByteBuffer bytes) throws IOException {
        if (bytes.hasRemaining() && !openActive(log).endsEarly) {
            OpenSegment segment = openActive(log);
            segment.lastBlock = new byte[bytes.remaining()];
            bytes.get(segment.lastBlock);
            block.clear().put(segment.lastBlock);
            segment.file.write(Blocks.pad(block).flip(), Blocks.floor(log.state.active.sizeBytes()));
            log.segmentUnsynced = true;
        }
    }

    private OpenSegment openActive(StoredLog log) throws IOException {
        OpenSegment segment = open.get(log);
        if (segment != null) {
            return segment;
        }
        if (open.size() == MAX_OPEN_FILES) {
            closeFile(open.keySet().iterator().next());
        }
        Segment active = log.state.active;
        disk.createDirectories(log.files.directory());
        segment = new OpenSegment(disk.open(log.activeFile(), Disk.Access.WRITE_BLOCKS));
        open.put(log, segment);
        long fileBytes = segment.file.sizeBytes();
        segment.endsEarly = fileBytes < Blocks.floor(active.sizeBytes());
        if (fileBytes < active.sizeBytes() && log.state.damagedFrom >= active.endOffset()) {
            log.state.markDamagedFrom(reader.firstBadOffset(log.files, active));
            onDamage.accept(log);
        }
        segment.lastBlock = new byte[(int) (active.sizeBytes() % Disk.BLOCK_BYTES)];
        if (segment.lastBlock.length > 0 && !segment.endsEarly) {
            segment.file.read(block.clear(), Blocks.floor(active.sizeBytes()));
            block.get(0, segment.lastBlock, 0, Math.min(segment.lastBlock.length, block.position()));
        }
        return segment;
    }

    void closeFile(StoredLog log) throws IOException {
        OpenSegment segment = open.remove(log);
        if (segment != null) {
            segment.file.close();
        }
    }

    @Override
    public void close() throws IOException {
        for (StoredLog log : List.copyOf(open.keySet())) {
            closeFile(log);
        }
    }
}
