package io.highwater.storage.disk;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/** An open file. */
public interface DiskFile extends Closeable {
    /** Fills the buffer, or as much of it as the file holds, and advances its position. */
    void read(ByteBuffer into, long position) throws IOException;

    /** Writes all that remains of the buffer. */
    default void write(ByteBuffer from, long position) throws IOException {
        write(List.of(from), position);
    }

    /** Writes all that remains of the buffers, one after another, as a single write. */
    void write(List<ByteBuffer> from, long position) throws IOException;

    long sizeBytes() throws IOException;

    /** Shortens the file, if it is longer. */
    void truncate(long sizeBytes) throws IOException;

    /** Makes its bytes and its length durable. */
    void sync() throws IOException;
}
