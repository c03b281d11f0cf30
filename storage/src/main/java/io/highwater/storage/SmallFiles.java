package io.highwater.storage;

import io.highwater.storage.disk.Disk;
import io.highwater.storage.disk.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** Whole files at once. */
final class SmallFiles {
    private SmallFiles() {}

    static ByteBuffer read(Disk disk, Path path) throws IOException {
        try (DiskFile file = disk.open(path, Disk.Access.READ)) {
            ByteBuffer bytes = ByteBuffer.allocate(Math.toIntExact(file.sizeBytes()));
            file.read(bytes, 0);
            return bytes.flip();
        }
    }

    /** Atomic, and durable when it returns. */
    static void replace(Disk disk, Path directory, String name, ByteBuffer bytes) throws IOException {
        Path draft = directory.resolve(name + ".new");
        try (DiskFile file = disk.open(draft, Disk.Access.WRITE)) {
            file.truncate(0);
            file.write(bytes, 0);
            file.sync();
        }
        disk.rename(draft, directory.resolve(name));
        disk.syncDirectory(directory);
    }

    /** Makes a file durable at no more than this length, if it is there. */
    static void cutAndSync(Disk disk, Path path, long sizeBytes) throws IOException {
        if (disk.exists(path)) {
            try (DiskFile file = disk.open(path, Disk.Access.WRITE)) {
                file.truncate(sizeBytes);
                file.sync();
            }
        }
    }
}
