package io.highwater.benchmarks.records;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Gives each record a key by its number. The keys come round again after {@code count} records. */
public record Keys(long count) {
    public static final Keys NONE = new Keys(0);
    public static final Keys UNIQUE = new Keys(Long.MAX_VALUE);

    public byte @Nullable [] of(long number) {
        return count == 0
                ? null
                : ByteBuffer.allocate(Long.BYTES).putLong(number % count).array();
    }
}
