package io.highwater.storage;

import io.highwater.storage.disk.Disk;
import io.highwater.storage.disk.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Random;

/**
 * A file that only holds space. Another program can take the whole reserve, and deleting records or starting needs a few
 * writes before it frees anything. The file shrinks by what each of those lacks, since a program that is still writing
 * would take any more. One thread uses it at a time.
 */
final class Ballast {
    static final String FILE = "ballast";

    private static final long MOST_BYTES = 16 << 20;
    private static final int GROWTH_BYTES = 256 << 10;
    private static final int PIECES = 256;

    private final Disk disk;
    private final Path dataDir;
    private final Path path;
    private final long wantedBytes;
    private long heldBytes;
    private boolean metFullDisk;

    Ballast(Disk disk, Path dataDir, long reserveBytes) throws IOException {
        this.disk = disk;
        this.dataDir = dataDir;
        path = dataDir.resolve(FILE);
        wantedBytes = Math.min(MOST_BYTES, reserveBytes / 8);
        heldBytes = disk.sizeBytes(path);
    }

    long heldBytes() {
        return heldBytes;
    }

    /** After a write of this size has failed. Returns whether the disk was full, and has been given space. */
    boolean giveWay(long neededBytes) throws IOException {
        if (heldBytes == 0 || !diskLacks(neededBytes)) {
            return false;
        }
        metFullDisk = true;
        heldBytes = Math.max(0, heldBytes - Math.max(neededBytes, Math.max(Disk.BLOCK_BYTES, wantedBytes / PIECES)));
        SmallFiles.cutAndSync(disk, path, heldBytes);
        return true;
    }

    /** Whether a write has found the disk full since the last call. */
    boolean takeFullDiskNews() {
        boolean news = metFullDisk;
        metFullDisk = false;
        return news;
    }

    /** Adds a piece if one is missing, and says whether it tried. Only while the disk has ample space. */
    boolean grow() throws IOException {
        if (heldBytes >= wantedBytes) {
            return false;
        }
        // A file system that compresses would store zeros in no space.
        byte[] noise = new byte[(int) Math.min(GROWTH_BYTES, wantedBytes - heldBytes)];
        new Random(heldBytes).nextBytes(noise);
        try (DiskFile file = disk.open(path, Disk.Access.WRITE)) {
            file.write(ByteBuffer.wrap(noise), heldBytes);
            heldBytes += noise.length;
        } catch (IOException e) {
            if (!diskLacks(noise.length)) {
                throw e;
            }
            metFullDisk = true;
        }
        return true;
    }

    /** An exception's text depends on the locale, so the disk is asked. File systems refuse a little before the end. */
    private boolean diskLacks(long bytes) throws IOException {
        return disk.freeBytes(dataDir) < bytes + wantedBytes;
    }
}
