package io.highwater.storage;

import io.highwater.storage.disk.Disk;
import io.highwater.storage.disk.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Random;

/**
 * A file that only holds space. Another program can take the whole reserve, and deleting records or starting needs a few
 * writes before it frees anything. The file is given up just before those, so that the other program does not get it.
 */
final class Ballast {
    static final String FILE = "ballast";

    private static final long MOST_BYTES = 16 << 20;
    private static final int PIECE_BYTES = 256 << 10;

    private final Disk disk;
    private final Path dataDir;
    private final Path path;
    private final long wantedBytes;
    private long heldBytes;

    Ballast(Disk disk, Path dataDir, long reserveBytes) throws IOException {
        this.disk = disk;
        this.dataDir = dataDir;
        path = dataDir.resolve(FILE);
        wantedBytes = Math.min(MOST_BYTES, reserveBytes / 8);
        heldBytes = disk.sizeBytes(path);
    }

    /** Comes before writes that the store cannot do without. */
    void releaseIfNeeded() throws IOException {
        if (heldBytes > 0 && disk.freeBytes(dataDir) < wantedBytes) {
            disk.delete(path);
            disk.syncDirectory(dataDir);
            heldBytes = 0;
        }
    }

    /** Adds a piece if one is missing, and says whether it did. Only while the disk has ample space. */
    boolean grow() throws IOException {
        if (heldBytes >= wantedBytes) {
            return false;
        }
        // A file system that compresses would store zeros in no space.
        byte[] noise = new byte[(int) Math.min(PIECE_BYTES, wantedBytes - heldBytes)];
        new Random(heldBytes).nextBytes(noise);
        try (DiskFile file = disk.open(path, Disk.Access.WRITE)) {
            file.write(ByteBuffer.wrap(noise), heldBytes);
        }
        heldBytes += noise.length;
        return true;
    }
}
