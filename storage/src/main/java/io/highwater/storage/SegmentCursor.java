package io.highwater.storage;

import io.highwater.storage.disk.Blocks;
import io.highwater.storage.disk.Disk;
import io.highwater.storage.disk.DiskFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Walks the batches of one segment file through a window, and lets no batch pass unchecked. */
final class SegmentCursor implements Closeable {
    private static final String ENDS_WITHIN_BATCH = "the file ends within a batch";

    private final IntFunction<Chunk> memory;
    private final Path path;
    private final DiskFile file;
    private final Segment whole;
    private final long limitBytes;
    private final @Nullable EpochHistory epochs;
    private final int windowBytes;

    private Chunk window;
    private ByteBuffer loaded = ByteBuffer.allocate(0);
    private long windowStart;
    private Segment passed;
    private int at;

    /**
     * Starts after the batches of {@code from}, and ends where {@code whole} does.
     *
     * @param epochs what the batches' epochs must be, if that is known
     */
    SegmentCursor(
            Disk disk,
            IntFunction<Chunk> memory,
            Path path,
            Segment from,
            Segment whole,
            @Nullable EpochHistory epochs,
            int windowBytes)
            throws IOException {
        this.memory = memory;
        this.whole = whole;
        limitBytes = whole.sizeBytes();
        this.epochs = epochs;
        this.windowBytes = windowBytes;
        passed = from;
        this.path = path;
        try {
            file = disk.open(path, Disk.Access.READ_BLOCKS);
        } catch (NoSuchFileException e) {
            throw new DamagedBytes(path, Segment.empty(from.baseOffset()), "the file is missing");
        }
        window = memory.apply(0);
    }

    /** Moves to the next batch, or returns false at the limit. */
    boolean next() throws DamagedBytes {
        if (passed.sizeBytes() >= limitBytes) {
            return false;
        }
        load(nextSizeBytes());
        at = nextAt();
        if (!BatchFormat.isIntact(loaded, at)) {
            throw damaged("a batch's CRC does not match");
        }
        // The CRC covers neither the offset nor the epoch.
        if (BatchFormat.baseOffset(loaded, at) != passed.endOffset()) {
            throw damaged("a batch has the wrong offset");
        }
        if (epochs != null && BatchFormat.leaderEpoch(loaded, at) != epochs.epochAt(passed.endOffset())) {
            throw damaged("a batch has the wrong leader epoch");
        }
        Segment longer = passed.withBatch(loaded, at);
        if (!longer.fitsIn(whole)) {
            throw damaged("a batch's offsets do not fit its segment");
        }
        passed = longer;
        return true;
    }

    /** Whether a next batch has more than that many bytes. Only its header is loaded. */
    boolean nextExceeds(int maxBytes) throws DamagedBytes {
        return passed.sizeBytes() < limitBytes && nextSizeBytes() > maxBytes;
    }

    private int nextSizeBytes() throws DamagedBytes {
        load(BatchFormat.HEADER_BYTES);
        int size = BatchFormat.sizeBytes(loaded, nextAt());
        if (size < BatchFormat.HEADER_BYTES || size > BatchFormat.MAX_BYTES) {
            throw damaged("a batch's length is impossible");
        }
        // Before a larger window is taken for it. The limit is a stored number too.
        if (size > windowBytes && passed.sizeBytes() + size > fileBytes()) {
            throw damaged(ENDS_WITHIN_BATCH);
        }
        return size;
    }

    private long fileBytes() throws DamagedBytes {
        try {
            return file.sizeBytes();
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    /** Whether the next batch is in the window already, right after this one, and has at most that many bytes. */
    boolean nextIsAtHand(int maxBytes) {
        int available = loaded.limit() - nextAt();
        return available >= BatchFormat.HEADER_BYTES
                && BatchFormat.sizeBytes(loaded, nextAt()) <= Math.min(available, maxBytes);
    }

    /** The segment up to and with the current batch. */
    Segment passed() {
        return passed;
    }

    Chunk window() {
        return window;
    }

    /** Where the current batch starts in the window. */
    int at() {
        return at;
    }

    ByteBuffer batch() {
        return loaded.slice(at, BatchFormat.sizeBytes(loaded, at));
    }

    private int nextAt() {
        return (int) (passed.sizeBytes() - windowStart);
    }

    private void load(int neededBytes) throws DamagedBytes {
        long neededEnd = passed.sizeBytes() + neededBytes;
        if (neededEnd > windowStart + loaded.limit()) {
            windowStart = Blocks.floor(passed.sizeBytes());
            long end = Math.min(limitBytes, Math.max(neededEnd, windowStart + windowBytes));
            int length = (int) Blocks.ceiling(end - windowStart);
            if (window.bytes().capacity() < length) {
                if (window.isLarge()) {
                    // Or it could be refused a larger one for ever, because of the one that it holds.
                    resize(0);
                }
                resize(length);
            }
            loaded = window.bytes().slice(0, length);
            try {
                file.read(loaded, windowStart);
            } catch (IOException e) {
                throw unreadable(e);
            }
            loaded.limit((int) Math.min(loaded.position(), limitBytes - windowStart));
        }
        if (neededEnd > windowStart + loaded.limit()) {
            throw damaged(ENDS_WITHIN_BATCH);
        }
    }

    private void resize(int minBytes) {
        Chunk outgrown = window;
        window = memory.apply(minBytes);
        outgrown.release();
    }

    private DamagedBytes unreadable(IOException cause) {
        return damaged("it cannot be read (" + cause.getMessage() + ")");
    }

    private DamagedBytes damaged(String what) {
        return new DamagedBytes(path, passed, what);
    }

    @Override
    public void close() throws IOException {
        window.release();
        file.close();
    }
}
