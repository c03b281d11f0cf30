package io.highwater.admin.kafka;

import java.nio.ByteBuffer;
import java.util.List;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * A committed record. Its key and value are views of the reply that brought it.
 *
 * @param sizeBytes as stored, unpacked
 */
public record LogRecord(
        long offset,
        long timestamp,
        @Nullable ByteBuffer key,
        @Nullable ByteBuffer value,
        List<Header> headers,
        int sizeBytes) {

    /** A copy that does not keep the whole reply in memory. */
    public LogRecord detached() {
        return new LogRecord(offset, timestamp, copy(key), copy(value), headers, sizeBytes);
    }

    private static @Nullable ByteBuffer copy(@Nullable ByteBuffer view) {
        return view == null
                ? null
                : ByteBuffer.allocate(view.remaining()).put(view.duplicate()).flip();
    }
}
