package io.highwater.storage;

import io.highwater.storage.disk.Disk;
import io.highwater.storage.disk.DiskFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Executor;

/**
 * Takes names from files at once, and gives their space back on another thread. A file system frees a file's blocks when
 * the last user lets go, and for a large file that takes long enough to hold up every other log's writes.
 */
final class FileRemover implements Closeable {
    static final long LARGE_BYTES = 8 << 20;
    private static final int MAX_HELD_FILES = 256;

    private interface Unlinking {
        void run() throws IOException;
    }

    private final Disk disk;
    private final Actor actor;
    private final Queue<DiskFile> held = new ArrayBlockingQueue<>(MAX_HELD_FILES);

    FileRemover(Disk disk, Executor background, StoreStatus status) {
        this.disk = disk;
        actor = new Actor(background, status, this::letGoOfOne);
    }

    void remove(Path file) throws IOException {
        unlink(file, () -> disk.delete(file));
    }

    void replace(Path file, Path successor) throws IOException {
        unlink(file, () -> disk.rename(successor, file));
    }

    private void unlink(Path file, Unlinking unlinking) throws IOException {
        if (disk.sizeBytes(file) < LARGE_BYTES) {
            unlinking.run();
            return;
        }
        DiskFile open = disk.open(file, Disk.Access.READ);
        try {
            unlinking.run();
        } finally {
            if (!held.offer(open)) {
                open.close();
            }
            actor.wake();
        }
    }

    private boolean letGoOfOne() throws IOException {
        DiskFile file = held.poll();
        if (file != null) {
            file.close();
        }
        return !held.isEmpty();
    }

    @Override
    public void close() throws IOException {
        boolean more = true;
        while (more) {
            more = letGoOfOne();
        }
    }
}
