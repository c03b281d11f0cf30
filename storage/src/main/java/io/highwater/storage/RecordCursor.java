package io.highwater.storage;

import io.highwater.metadata.ErrorCode;
import io.highwater.metadata.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.utils.internals.BufferSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Walks the records of one batch and checks their structure, without keeping keys or values. A compressed batch is
 * unpacked through a small window.
 */
final class RecordCursor implements AutoCloseable {
    private static final int WINDOW_BYTES = 16 * 1024;

    private final long maxUnpackedBytes;
    private final long baseTimestamp;
    private final @Nullable InputStream packed;
    private final ByteBuffer window;
    private int position;
    private int limit;
    private long bytesBeforeWindow;

    private int offsetDelta;
    private long timestamp;
    private boolean hasKey;

    /** The batch fills the buffer. */
    RecordCursor(ByteBuffer batch, long maxUnpackedBytes) {
        this.maxUnpackedBytes = maxUnpackedBytes;
        baseTimestamp = batch.getLong(BatchFormat.BASE_TIMESTAMP);
        ByteBuffer records = batch.slice(BatchFormat.HEADER_BYTES, batch.limit() - BatchFormat.HEADER_BYTES);
        int codec = batch.getShort(BatchFormat.ATTRIBUTES) & BatchFormat.CODEC_BITS;
        if (codec == CompressionType.NONE.id) {
            packed = null;
            window = records;
            limit = records.limit();
        } else {
            packed = unpack(codec, records, maxUnpackedBytes);
            window = ByteBuffer.allocate(WINDOW_BYTES);
        }
    }

    private static InputStream unpack(int codec, ByteBuffer records, long maxUnpackedBytes) {
        if (codec == CompressionType.SNAPPY.id && SnappyBlocks.declaredBytes(records) > maxUnpackedBytes) {
            throw tooLarge(maxUnpackedBytes);
        }
        try {
            return Compression.of(CompressionType.forId(codec))
                    .build()
                    .wrapForInput(records, BatchFormat.FORMAT, BufferSupplier.NO_CACHING);
        } catch (KafkaException | IllegalArgumentException e) {
            throw cannotUnpack(e);
        }
    }

    /** Moves to the next record, which must be there. */
    void next() {
        long length = varint();
        long end = consumedBytes() + length;
        nextByte();
        timestamp = baseTimestamp + varlong();
        offsetDelta = varint();
        hasKey = skipField(end);
        skipField(end);
        int headers = varint();
        if (headers < 0) {
            throw malformed("a record has a negative number of headers");
        }
        for (int i = 0; i < headers; i++) {
            if (!skipField(end)) {
                throw malformed("a header has no key");
            }
            skipField(end);
        }
        if (consumedBytes() != end) {
            throw malformed("a record's length does not match its content");
        }
    }

    int offsetDelta() {
        return offsetDelta;
    }

    /** The producer's timestamp. */
    long timestamp() {
        return timestamp;
    }

    boolean hasKey() {
        return hasKey;
    }

    boolean atEnd() {
        return position == limit && !refill();
    }

    /** Returns false for a null field. */
    private boolean skipField(long recordEnd) {
        int left = varint();
        if (consumedBytes() + Math.max(left, 0) > recordEnd) {
            throw malformed("a field runs past the end of its record");
        }
        if (left < 0) {
            return false;
        }
        while (left > limit - position) {
            left -= limit - position;
            position = limit;
            requireMore();
        }
        position += left;
        return true;
    }

    private int varint() {
        long start = consumedBytes();
        long value = varlong();
        if (value != (int) value || consumedBytes() - start > 5) {
            throw malformed("a number is too long");
        }
        return (int) value;
    }

    private long varlong() {
        long zigzag = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            byte next = nextByte();
            zigzag |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return (zigzag >>> 1) ^ -(zigzag & 1);
            }
        }
        throw malformed("a number is too long");
    }

    private byte nextByte() {
        if (position == limit) {
            requireMore();
        }
        return window.get(position++);
    }

    private long consumedBytes() {
        return bytesBeforeWindow + position;
    }

    private void requireMore() {
        if (!refill()) {
            throw malformed("it ends before its last record does");
        }
    }

    @SuppressWarnings("ByteBufferBackingArray") // A stream's window is the array that the constructor allocated.
    private boolean refill() {
        if (packed == null) {
            return false;
        }
        bytesBeforeWindow += limit;
        position = 0;
        try {
            limit = packed.readNBytes(window.array(), 0, WINDOW_BYTES);
        } catch (IOException | RuntimeException e) {
            throw cannotUnpack(e);
        }
        if (bytesBeforeWindow + limit > maxUnpackedBytes) {
            throw tooLarge(maxUnpackedBytes);
        }
        return limit > 0;
    }

    @Override
    public void close() {
        if (packed != null) {
            try {
                packed.close();
            } catch (IOException e) {
                throw cannotUnpack(e);
            }
        }
    }

    static Refusal malformed(String why) {
        return new Refusal(ErrorCode.INVALID_RECORD, "The record batch is malformed: " + why + ".");
    }

    private static Refusal cannotUnpack(Exception cause) {
        return malformed("it cannot be unpacked (" + cause.getMessage() + ")");
    }

    private static Refusal tooLarge(long maxUnpackedBytes) {
        return new Refusal(
                ErrorCode.MESSAGE_TOO_LARGE,
                "The record batch unpacks to more than " + maxUnpackedBytes + " bytes. Send smaller batches.");
    }
}
