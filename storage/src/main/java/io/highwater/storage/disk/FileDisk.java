package io.highwater.storage.disk;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.DSYNC;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The real file system. Block access bypasses the page cache where the file system allows it. */
public final class FileDisk implements Disk {
    private static final Logger LOG = LoggerFactory.getLogger(FileDisk.class);
    private static final OpenOption DIRECT = directOption();

    /** Elsewhere, macOS above all, only an explicit sync empties the drive's own cache. */
    private static final boolean DSYNC_IS_DURABLE = "Linux".equals(System.getProperty("os.name"));

    private final LongConsumer journalSyncNanos;
    private final ByteBuffer noBytes = Blocks.allocate(BLOCK_BYTES).limit(0);
    private final AtomicBoolean toldOfPageCache = new AtomicBoolean();

    public FileDisk() {
        this(nanos -> {});
    }

    /** Tells how long each synced write took, on the thread that made it. Only the journal writes that way. */
    public FileDisk(LongConsumer journalSyncNanos) {
        this.journalSyncNanos = journalSyncNanos;
    }

    @Override
    public DiskFile open(Path file, Access access) throws IOException {
        return switch (access) {
            case READ -> new ChannelFile(FileChannel.open(file, READ), false);
            case READ_BLOCKS -> new ChannelFile(openDirect(file, Set.of(READ)), true);
            case WRITE -> new ChannelFile(FileChannel.open(file, READ, WRITE, CREATE), false);
            case WRITE_BLOCKS -> new ChannelFile(openDirect(file, Set.of(READ, WRITE, CREATE)), true);
            case WRITE_BLOCKS_SYNCED -> openSynced(file);
        };
    }

    private DiskFile openSynced(Path file) throws IOException {
        Set<OpenOption> options = DSYNC_IS_DURABLE ? Set.of(READ, WRITE, CREATE, DSYNC) : Set.of(READ, WRITE, CREATE);
        return new ChannelFile(openDirect(file, options), true) {
            @Override
            public void write(List<ByteBuffer> from, long position) throws IOException {
                long startNanos = System.nanoTime();
                super.write(from, position);
                if (!DSYNC_IS_DURABLE) {
                    sync();
                }
                journalSyncNanos.accept(System.nanoTime() - startNanos);
            }
        };
    }

    private FileChannel openDirect(Path file, Set<OpenOption> options) throws IOException {
        Set<OpenOption> direct = new HashSet<>(options);
        direct.add(DIRECT);
        FileChannel channel = null;
        try {
            channel = FileChannel.open(file, direct);
            // Refused where the file system's blocks are larger than ours.
            channel.read(noBytes.duplicate(), BLOCK_BYTES);
            return channel;
        } catch (NoSuchFileException e) {
            throw e;
        } catch (IOException | UnsupportedOperationException e) {
            if (channel != null) {
                channel.close();
            }
            FileChannel cached = FileChannel.open(file, options);
            if (toldOfPageCache.compareAndSet(false, true)) {
                LOG.info("No direct I/O for {} ({}); going through the page cache, as durably", file, e.getMessage());
            }
            return cached;
        }
    }

    /** Looked up by name, because the compiler warns of every mention of this supported but non-standard type. */
    private static OpenOption directOption() {
        try {
            return (OpenOption) Class.forName("com.sun.nio.file.ExtendedOpenOption")
                    .getField("DIRECT")
                    .get(null);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This Java runtime lacks the module jdk.unsupported", e);
        }
    }

    @Override
    public boolean exists(Path path) {
        return Files.exists(path);
    }

    @Override
    public long sizeBytes(Path file) throws IOException {
        try {
            return Files.size(file);
        } catch (NoSuchFileException e) {
            return 0;
        }
    }

    @Override
    public List<String> list(Path directory) throws IOException {
        if (!Files.isDirectory(directory)) {
            return List.of();
        }
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.map(entry -> entry.getFileName().toString()).sorted().toList();
        }
    }

    @Override
    public void createDirectories(Path directory) throws IOException {
        if (!Files.isDirectory(directory)) {
            Files.createDirectories(directory);
        }
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void delete(Path path) throws IOException {
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            for (String name : list(path)) {
                delete(path.resolve(name));
            }
        }
        Files.deleteIfExists(path);
    }

    @Override
    public void syncDirectory(Path directory) throws IOException {
        try (FileChannel channel = FileChannel.open(directory, READ)) {
            channel.force(true);
        }
    }

    @Override
    public Optional<Closeable> tryLock(Path file) throws IOException {
        FileChannel channel = FileChannel.open(file, WRITE, CREATE);
        boolean locked = false;
        try {
            locked = channel.tryLock() != null;
            return locked ? Optional.of(channel) : Optional.empty();
        } catch (OverlappingFileLockException e) {
            return Optional.empty();
        } finally {
            if (!locked) {
                channel.close();
            }
        }
    }

    @Override
    public long freeBytes(Path directory) {
        return directory.toFile().getUsableSpace();
    }

    @Override
    public long totalBytes(Path directory) {
        return directory.toFile().getTotalSpace();
    }
}
