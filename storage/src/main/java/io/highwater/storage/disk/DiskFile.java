package io.highwater.storage.disk;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;

/** An open file. */
public interface DiskFile extends Closeable {
    /** Fills the buffer, or as much of it as the file holds, and advances its position. */
    void read(ByteBuffer into, long position) throws IOException;

    /** Writes all that remains of the buffer. */
    void write(ByteBuffer from, long position) throws IOException;

    long sizeBytes() throws IOException;

    /** Shortens the file, if it is longer. */
    void truncate(long sizeBytes) throws IOException;

    /** Makes its bytes and its length durable. */
    void sync() throws IOException;
}
