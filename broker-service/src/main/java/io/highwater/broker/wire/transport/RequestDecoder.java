package io.highwater.broker.wire.transport;

import java.nio.ByteBuffer;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ByteBufferAccessor;

/**
 * Reads a request's fields, and stops at a bound on the heap that they take. A few bytes on the wire can stand for an
 * object many times their size, so the limit on a request's size does not protect the heap. Records are only sliced.
 */
final class RequestDecoder extends ByteBufferAccessor {
    private static final int FIELD_HEAP_BYTES = 32;

    /** A partition is only two fields of a Produce request, but becomes a write, an outcome and part of a reply. */
    private static final int PRODUCE_FIELD_HEAP_BYTES = 128;

    /** A name is looked up and answered, however short it is. */
    private static final int NAME_HEAP_BYTES = 128;

    private static final long MAX_HEAP_BYTES = 16 << 20;

    private final int fieldHeapBytes;
    private long heapBytes;

    RequestDecoder(ByteBuffer bytes, short apiKey) {
        super(bytes);
        fieldHeapBytes = apiKey == ApiKeys.PRODUCE.id ? PRODUCE_FIELD_HEAP_BYTES : FIELD_HEAP_BYTES;
    }

    /** An estimate. */
    long heapBytes() {
        return heapBytes;
    }

    @Override
    public short readShort() {
        count(fieldHeapBytes);
        return super.readShort();
    }

    @Override
    public int readInt() {
        count(fieldHeapBytes);
        return super.readInt();
    }

    @Override
    public long readLong() {
        count(fieldHeapBytes);
        return super.readLong();
    }

    @Override
    public int readUnsignedVarint() {
        count(fieldHeapBytes);
        return super.readUnsignedVarint();
    }

    @Override
    public byte[] readArray(int size) {
        count(NAME_HEAP_BYTES + Math.min(size, remaining()));
        return super.readArray(size);
    }

    private void count(int bytes) {
        heapBytes += bytes;
        if (heapBytes > MAX_HEAP_BYTES) {
            throw new BadRequest("it sent a request whose fields, records aside, need more than "
                    + (MAX_HEAP_BYTES >> 20) + " MiB of memory. Ask for less at a time");
        }
    }
}
