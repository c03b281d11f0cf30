package io.highwater.storage.disk;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Files and directories. Calls block, and may come from several threads. A file's bytes survive a power cut only once
 * the file was synced, and its name only once its directory was.
 */
public interface Disk {
    /** The unit of direct I/O, and the most that a torn write may spoil beyond the bytes that it was given. */
    int BLOCK_BYTES = 4096;

    /** How a file is used. Writing creates it if need be. Block access takes only aligned buffers and positions. */
    enum Access {
        READ,
        READ_BLOCKS,
        WRITE,
        WRITE_BLOCKS,
        /** Each write is durable when it returns. */
        WRITE_BLOCKS_SYNCED
    }

    /** Opens a file, or throws {@link java.nio.file.NoSuchFileException}. */
    DiskFile open(Path file, Access access) throws IOException;

    boolean exists(Path path) throws IOException;

    /** The file's length, or 0 if there is no such file. */
    long sizeBytes(Path file) throws IOException;

    /** The names in a directory, sorted; none if there is no such directory. */
    List<String> list(Path directory) throws IOException;

    /** Creates the directory and its parents, where they are missing. */
    void createDirectories(Path directory) throws IOException;

    /** Gives a file another name in its directory, atomically replacing any file of that name. */
    void rename(Path from, Path to) throws IOException;

    /** Removes a file, or a directory with all that it holds, if it is there. */
    void delete(Path path) throws IOException;

    void syncDirectory(Path directory) throws IOException;

    /** Locks a file until the result is closed or the process ends; empty if someone else holds it. */
    Optional<Closeable> tryLock(Path file) throws IOException;

    long freeBytes(Path directory) throws IOException;

    long totalBytes(Path directory) throws IOException;
}
