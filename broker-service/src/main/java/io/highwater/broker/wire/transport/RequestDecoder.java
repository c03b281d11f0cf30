package io.highwater.broker.wire.transport;

import java.nio.ByteBuffer;
import org.apache.kafka.common.protocol.ByteBufferAccessor;

/**
 * Reads a request's fields, and stops at a bound on the heap that they take. A few bytes on the wire can stand for an
 * object many times their size, so the limit on a request's size does not protect the heap. Records are only sliced.
 */
final class RequestDecoder extends ByteBufferAccessor {
    private static final int FIELD_HEAP_BYTES = 32;
    private static final long MAX_HEAP_BYTES = 16 << 20;

    private long heapBytes;

    RequestDecoder(ByteBuffer bytes) {
        super(bytes);
    }

    /** An estimate. */
    long heapBytes() {
        return heapBytes;
    }

    @Override
    public short readShort() {
        count(FIELD_HEAP_BYTES);
        return super.readShort();
    }

    @Override
    public int readInt() {
        count(FIELD_HEAP_BYTES);
        return super.readInt();
    }

    @Override
    public long readLong() {
        count(FIELD_HEAP_BYTES);
        return super.readLong();
    }

    @Override
    public int readUnsignedVarint() {
        count(FIELD_HEAP_BYTES);
        return super.readUnsignedVarint();
    }

    @Override
    public byte[] readArray(int size) {
        count(Math.min(size, remaining()));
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
