package io.highwater.storage;

import io.highwater.storage.disk.Blocks;
import io.highwater.storage.disk.Disk;
import io.highwater.storage.disk.DiskFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * The disk as recovery and the segment writer use it: a write that finds no space takes some from the {@link Ballast}, and
 * is made again in full. A sync, or a write that includes one, is never repeated.
 */
record BallastedDisk(Disk disk, Ballast ballast) implements Disk {
    private interface Attempt {
        void run() throws IOException;
    }

    private interface Remedy {
        boolean helps(IOException failure) throws IOException;
    }

    private void withSpace(long bytes, Attempt attempt) throws IOException {
        repeat(attempt, failure -> ballast.giveWay(bytes));
    }

    private static void repeat(Attempt attempt, Remedy remedy) throws IOException {
        while (true) {
            try {
                attempt.run();
                return;
            } catch (IOException e) {
                if (e instanceof NoSuchFileException || !remedy.helps(e)) {
                    throw e;
                }
            }
        }
    }

    @Override
    public DiskFile open(Path file, Access access) throws IOException {
        if (access != Access.WRITE && access != Access.WRITE_BLOCKS) {
            return disk.open(file, access);
        }
        DiskFile[] opened = new DiskFile[1];
        repeat(() -> opened[0] = disk.open(file, access), ballast::giveWayForFile);
        return new Writing(this, opened[0]);
    }

    @Override
    public void createDirectories(Path directory) throws IOException {
        repeat(() -> disk.createDirectories(directory), ballast::giveWayForFile);
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        withSpace(BLOCK_BYTES, () -> disk.rename(from, to));
    }

    @Override
    public void delete(Path path) throws IOException {
        withSpace(BLOCK_BYTES, () -> disk.delete(path));
    }

    @Override
    public boolean exists(Path path) throws IOException {
        return disk.exists(path);
    }

    @Override
    public long sizeBytes(Path file) throws IOException {
        return disk.sizeBytes(file);
    }

    @Override
    public List<String> list(Path directory) throws IOException {
        return disk.list(directory);
    }

    @Override
    public void syncDirectory(Path directory) throws IOException {
        disk.syncDirectory(directory);
    }

    @Override
    public Optional<Closeable> tryLock(Path file) throws IOException {
        return disk.tryLock(file);
    }

    @Override
    public long freeBytes(Path directory) throws IOException {
        return disk.freeBytes(directory);
    }

    @Override
    public long totalBytes(Path directory) throws IOException {
        return disk.totalBytes(directory);
    }

    private record Writing(BallastedDisk disk, DiskFile file) implements DiskFile {
        @Override
        public void write(List<ByteBuffer> from, long position) throws IOException {
            disk.withSpace(
                    Blocks.remaining(from),
                    () -> file.write(from.stream().map(ByteBuffer::duplicate).toList(), position));
            from.forEach(buffer -> buffer.position(buffer.limit()));
        }

        @Override
        public void read(ByteBuffer into, long position) throws IOException {
            file.read(into, position);
        }

        @Override
        public long sizeBytes() throws IOException {
            return file.sizeBytes();
        }

        @Override
        public void truncate(long sizeBytes) throws IOException {
            file.truncate(sizeBytes);
        }

        @Override
        public void sync() throws IOException {
            file.sync();
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }
}
