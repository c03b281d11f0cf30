package io.highwater.storage.simulation;

import io.highwater.storage.disk.Blocks;
import io.highwater.storage.disk.Disk;
import io.highwater.storage.disk.DiskFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A disk in memory that is as unkind as {@link Disk} allows. A power cut drops, tears and reorders whatever was not
 * synced, in files and in directories. Safe on any thread.
 */
public final class SimulatedDisk implements Disk {
    private static final long TOTAL_BYTES = 1L << 40;

    private final Random random;
    private final SimulatedDirectory root = new SimulatedDirectory();
    private final Set<Path> locks = new HashSet<>();
    private final Map<Path, Runnable> interruptions = new HashMap<>();
    private long operations;
    private long failFrom = Long.MAX_VALUE;
    private long freeBytes = TOTAL_BYTES;
    private long capacityBytes = TOTAL_BYTES;
    private long maxInodes = Long.MAX_VALUE;
    private long bytesRead;
    private int openFiles;
    private boolean lengthChanged;
    private long lengthCommits;
    private long gatheredWrites;

    /** Counts the processes that have used this disk; the files of an earlier one are dead. */
    private int process;

    public SimulatedDisk(long seed) {
        random = new Random(seed);
    }

    /** Lets this many more changes or syncs succeed. All later ones fail, until the process or the power is cut. */
    public synchronized void failAfter(long successes) {
        failFrom = operations + successes;
    }

    /** What it reports. Writes succeed regardless. */
    public synchronized void setFreeBytes(long bytes) {
        freeBytes = bytes;
    }

    /** From now on files take space, and a write that finds none fails. */
    public synchronized void limitTo(long bytes) {
        capacityBytes = bytes;
    }

    public synchronized long usedBytes() {
        return usedBytes(root);
    }

    private static long usedBytes(SimulatedNode node) {
        return node instanceof SimulatedDirectory directory
                ? directory.names().stream()
                        .mapToLong(name -> usedBytes(directory.get(name)))
                        .sum()
                : ((SimulatedFile) node).sizeBytes();
    }

    /** From now on only this many more files and directories can be made than are removed. */
    public synchronized void leaveInodes(long count) {
        maxInodes = inodes(root) + count;
    }

    private static long inodes(SimulatedNode node) {
        long below = node instanceof SimulatedDirectory directory
                ? directory.names().stream()
                        .mapToLong(name -> inodes(directory.get(name)))
                        .sum()
                : 0;
        return below + 1;
    }

    private void requireInode(Path path) throws FileSystemException {
        if (maxInodes != Long.MAX_VALUE && inodes(root) >= maxInodes) {
            throw new FileSystemException(path.toString(), null, "No space left on device");
        }
    }

    /** How many changes and syncs there have been. */
    public synchronized long operations() {
        return operations;
    }

    public synchronized long bytesRead() {
        return bytesRead;
    }

    /** How many syncs were the first after some file's length changed. A journalling file system commits for each. */
    public synchronized long lengthCommits() {
        return lengthCommits;
    }

    /** How many writes came from more than one buffer. */
    public synchronized long gatheredWrites() {
        return gatheredWrites;
    }

    public synchronized int openFiles() {
        return openFiles;
    }

    /** Ends the process. What it wrote stays visible, and no more durable than it was. */
    public synchronized void killProcess() {
        process++;
        openFiles = 0;
        locks.clear();
        failFrom = Long.MAX_VALUE;
    }

    public synchronized void cutPower() {
        killProcess();
        root.cutPower(random);
    }

    /** Flips the lowest bit of a byte, on the drive too. */
    public synchronized void flipBit(Path file, long position) throws IOException {
        existingFile(file).flipBit(position);
    }

    /** Shortens a file, on the drive too. */
    public synchronized void shorten(Path file, long sizeBytes) throws IOException {
        existingFile(file).truncate(sizeBytes);
        existingFile(file).sync();
    }

    public synchronized byte[] content(Path file) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(Math.toIntExact(sizeBytes(file)));
        existingFile(file).read(bytes, 0);
        return bytes.array();
    }

    /** Runs once, just before the file is next opened, as another thread might. */
    public synchronized void beforeOpening(Path file, Runnable interruption) {
        interruptions.put(file, interruption);
    }

    @Override
    public synchronized DiskFile open(Path file, Access access) throws IOException {
        Optional.ofNullable(interruptions.remove(file)).ifPresent(Runnable::run);
        if (find(file) == null && access != Access.READ && access != Access.READ_BLOCKS) {
            SimulatedDirectory directory = existingDirectory(file.getParent());
            requireInode(file);
            operate();
            directory.add(name(file), new SimulatedFile());
        }
        return new Handle(existingFile(file), access);
    }

    @Override
    public synchronized boolean exists(Path path) {
        return find(path) != null;
    }

    @Override
    public synchronized long sizeBytes(Path file) {
        return find(file) instanceof SimulatedFile found ? found.sizeBytes() : 0;
    }

    @Override
    public synchronized List<String> list(Path directory) {
        return find(directory) instanceof SimulatedDirectory found ? found.names() : List.of();
    }

    @Override
    public synchronized void createDirectories(Path directory) throws IOException {
        if (find(directory) == null) {
            createDirectories(directory.getParent());
            requireInode(directory);
            operate();
            existingDirectory(directory.getParent()).add(name(directory), new SimulatedDirectory());
        }
    }

    @Override
    public synchronized void rename(Path from, Path to) throws IOException {
        existingFile(from);
        operate();
        existingDirectory(from.getParent()).rename(name(from), name(to));
    }

    @Override
    public synchronized void delete(Path path) throws IOException {
        if (find(path) != null) {
            for (String name : list(path)) {
                delete(path.resolve(name));
            }
            operate();
            existingDirectory(path.getParent()).remove(name(path));
        }
    }

    @Override
    public synchronized void syncDirectory(Path directory) throws IOException {
        operate();
        existingDirectory(directory).sync();
    }

    @Override
    public synchronized Optional<Closeable> tryLock(Path file) throws IOException {
        if (!locks.add(file)) {
            return Optional.empty();
        }
        open(file, Access.WRITE).close();
        int owner = process;
        return Optional.of(() -> unlock(file, owner));
    }

    private synchronized void unlock(Path file, int owner) {
        if (owner == process) {
            locks.remove(file);
        }
    }

    @Override
    public synchronized long freeBytes(Path directory) {
        return capacityBytes == TOTAL_BYTES ? freeBytes : Math.max(0, capacityBytes - usedBytes());
    }

    @Override
    public long totalBytes(Path directory) {
        return TOTAL_BYTES;
    }

    private void operate() throws IOException {
        if (operations++ >= failFrom) {
            throw new IOException("Simulated disk failure");
        }
    }

    private static String name(Path path) {
        return path.getFileName().toString();
    }

    private @Nullable SimulatedNode find(Path path) {
        SimulatedNode node = root;
        for (Path part : path) {
            node = node instanceof SimulatedDirectory directory ? directory.get(part.toString()) : null;
        }
        return node;
    }

    private SimulatedFile existingFile(Path path) throws IOException {
        if (find(path) instanceof SimulatedFile file) {
            return file;
        }
        throw new NoSuchFileException(path.toString());
    }

    private SimulatedDirectory existingDirectory(Path path) throws IOException {
        if (find(path) instanceof SimulatedDirectory directory) {
            return directory;
        }
        throw new NoSuchFileException(path.toString());
    }

    private final class Handle implements DiskFile {
        private final SimulatedFile file;
        private final Access access;
        private final int owner = process;
        private boolean closed;

        Handle(SimulatedFile file, Access access) {
            this.file = file;
            this.access = access;
            openFiles++;
        }

        @Override
        public void read(ByteBuffer into, long position) throws IOException {
            synchronized (SimulatedDisk.this) {
                check(into, position);
                int before = into.position();
                file.read(into, position);
                bytesRead += into.position() - before;
            }
        }

        @Override
        public void write(List<ByteBuffer> pieces, long position) throws IOException {
            synchronized (SimulatedDisk.this) {
                ByteBuffer from = ByteBuffer.allocate((int) Blocks.remaining(pieces));
                for (ByteBuffer piece : pieces) {
                    check(piece, position + from.position());
                    from.put(piece);
                }
                from.flip();
                gatheredWrites += pieces.size() > 1 ? 1 : 0;
                long growth = position + from.remaining() - file.sizeBytes();
                if (capacityBytes != TOTAL_BYTES && growth > freeBytes(Path.of("/"))) {
                    throw new IOException("No space left on device");
                }
                lengthChanged |= growth > 0;
                // The first write that fails was under way, and may reach the drive in part.
                if (operations <= failFrom) {
                    file.write(from, position, access == Access.WRITE_BLOCKS_SYNCED && operations < failFrom);
                }
                operate();
            }
        }

        @Override
        public long sizeBytes() {
            synchronized (SimulatedDisk.this) {
                return file.sizeBytes();
            }
        }

        @Override
        public void truncate(long sizeBytes) throws IOException {
            synchronized (SimulatedDisk.this) {
                checkOpen();
                operate();
                lengthChanged |= sizeBytes < file.sizeBytes();
                file.truncate(sizeBytes);
            }
        }

        @Override
        public void sync() throws IOException {
            synchronized (SimulatedDisk.this) {
                checkOpen();
                operate();
                lengthCommits += lengthChanged ? 1 : 0;
                lengthChanged = false;
                file.sync();
            }
        }

        @Override
        public void close() {
            synchronized (SimulatedDisk.this) {
                openFiles -= closed || owner != process ? 0 : 1;
                closed = true;
            }
        }

        private void check(ByteBuffer buffer, long position) throws IOException {
            checkOpen();
            if (access != Access.READ && access != Access.WRITE) {
                int misalignment = buffer.alignmentOffset(buffer.position(), BLOCK_BYTES);
                if (misalignment != 0 || position % BLOCK_BYTES != 0 || buffer.remaining() % BLOCK_BYTES != 0) {
                    throw new AssertionError("Unaligned block access: " + buffer + " at " + position);
                }
            }
        }

        private void checkOpen() throws IOException {
            if (closed || owner != process) {
                throw new IOException("The file is closed");
            }
        }
    }
}
