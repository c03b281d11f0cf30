package io.highwater.storage.disk;

import java.nio.ByteBuffer;
import java.util.List;

/** Arithmetic and memory for block access. */
public final class Blocks {
    private Blocks() {}

    public static long floor(long bytes) {
        return bytes & -Disk.BLOCK_BYTES;
    }

    public static long ceiling(long bytes) {
        return floor(bytes + Disk.BLOCK_BYTES - 1);
    }

    /** How far it is from a position to the next that has the same place within its block as the other. */
    public static int gap(long position, long other) {
        return Math.floorMod(other - position, Disk.BLOCK_BYTES);
    }

    /** Zeroed memory that starts on a block boundary; the size is a whole number of blocks. */
    public static ByteBuffer allocate(int sizeBytes) {
        return ByteBuffer.allocateDirect(sizeBytes + Disk.BLOCK_BYTES)
                .alignedSlice(Disk.BLOCK_BYTES)
                .slice(0, sizeBytes);
    }

    /** Appends as many of these bytes as fit, and returns how many that was. The source's position stays. */
    public static int putSome(ByteBuffer target, ByteBuffer source, int from, int length) {
        int count = Math.min(length, target.remaining());
        target.put(target.position(), source, from, count).position(target.position() + count);
        return count;
    }

    public static long remaining(List<ByteBuffer> buffers) {
        long bytes = 0;
        for (ByteBuffer buffer : buffers) {
            bytes += buffer.remaining();
        }
        return bytes;
    }

    /** Writes zeros up to the buffer's next block boundary. */
    public static ByteBuffer pad(ByteBuffer buffer) {
        while (buffer.position() % Long.BYTES != 0) {
            buffer.put((byte) 0);
        }
        while (buffer.position() % Disk.BLOCK_BYTES != 0) {
            buffer.putLong(0);
        }
        return buffer;
    }
}
