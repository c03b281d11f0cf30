package io.highwater.storage;

import io.highwater.storage.disk.Blocks;
import io.highwater.storage.disk.Disk;
import io.highwater.storage.disk.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Collects the bytes of one write of whole blocks. Bytes that have the same place within a block of memory as they will
 * have in the file are written from where they lie, and must stay unchanged until then. All others are copied.
 */
final class Staging {
    /** Copying less is quicker than handing the system another piece. */
    private static final int MIN_SHARED_BYTES = 2 * Disk.BLOCK_BYTES;

    private final ByteBuffer copies;
    private final List<ByteBuffer> pieces = new ArrayList<>();
    /** Where the copies that are in no piece yet begin. */
    private int openFrom;

    private int sharedBytes;

    Staging(int capacityBytes) {
        copies = Blocks.allocate(capacityBytes);
    }

    /** Whether a batch gains enough from being lined up to pay for the gap before it, in memory and in the journal. */
    static boolean isWorthLiningUp(int batchBytes, Chunk chunk) {
        int chunkBytes = Math.min(chunk.bytes().capacity(), ChunkPool.STANDARD_BYTES);
        return batchBytes >= Math.max(MIN_SHARED_BYTES + Disk.BLOCK_BYTES, chunkBytes / 16);
    }

    int sizeBytes() {
        return copies.position() + sharedBytes;
    }

    boolean isFull() {
        return sizeBytes() == copies.capacity();
    }

    /** Takes some of these bytes, at least one unless it is full, and returns how many. The source's position stays. */
    int putSome(ByteBuffer source, int from, int length) {
        int count = Math.min(length, copies.capacity() - sizeBytes());
        int lead = Blocks.gap(copies.position(), 0);
        if (count - lead < MIN_SHARED_BYTES
                || !source.isDirect()
                || source.alignmentOffset(from + lead, Disk.BLOCK_BYTES) != 0) {
            return Blocks.putSome(copies, source, from, count);
        }
        Blocks.putSome(copies, source, from, lead);
        closePiece();
        int whole = (int) Blocks.floor(count - lead);
        pieces.add(source.slice(from + lead, whole));
        sharedBytes += whole;
        return lead + whole;
    }

    /** The bytes after the last block boundary. */
    byte[] lastBlock() {
        byte[] bytes = new byte[copies.position() % Disk.BLOCK_BYTES];
        copies.get(copies.position() - bytes.length, bytes);
        return bytes;
    }

    /** Fills the last block with zeros, and returns the size that is to be written. */
    int seal() {
        Blocks.pad(copies);
        closePiece();
        return sizeBytes();
    }

    /** Writes a range of the sealed bytes, with one call. */
    void write(int from, int to, DiskFile file, long position) throws IOException {
        List<ByteBuffer> range = new ArrayList<>(pieces.size());
        int start = 0;
        for (ByteBuffer piece : pieces) {
            int first = Math.max(from - start, 0);
            int end = Math.min(to - start, piece.capacity());
            if (first < end) {
                range.add(piece.slice(first, end - first));
            }
            start += piece.capacity();
        }
        file.write(range, position);
    }

    void clear() {
        copies.clear();
        pieces.clear();
        openFrom = 0;
        sharedBytes = 0;
    }

    private void closePiece() {
        if (copies.position() > openFrom) {
            pieces.add(copies.slice(openFrom, copies.position() - openFrom));
            openFrom = copies.position();
        }
    }
}
