package io.highwater.broker.wire.transport;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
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

    /** These ask in a few bytes for a list of any length, which is gathered in the heap from several loops. */
    private static final Set<ApiKeys> LISTINGS = EnumSet.of(
            ApiKeys.LIST_GROUPS,
            ApiKeys.DESCRIBE_GROUPS,
            ApiKeys.CONSUMER_GROUP_DESCRIBE,
            ApiKeys.LIST_TRANSACTIONS,
            ApiKeys.DESCRIBE_TRANSACTIONS,
            ApiKeys.DESCRIBE_PRODUCERS,
            ApiKeys.DESCRIBE_LOG_DIRS,
            ApiKeys.LIST_PARTITION_REASSIGNMENTS);

    private static final int LISTING_HEAP_BYTES = 1 << 20;

    /**
     * The codec keeps some lists in hash tables, where equal or colliding names cost time with the square of their number.
     * The clock is the thread's own, so a busy machine does not count against a request.
     */
    private static final long MAX_CPU_MILLIS = 250;

    private static final int FIELDS_PER_CLOCK_READING = 2048;
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    private final long maxHeapBytes;
    private final boolean budgetSpent;

    private final int fieldHeapBytes;
    private long heapBytes;
    private int fields;
    private long startCpuNanos;

    RequestDecoder(ByteBuffer bytes, short apiKey, long maxHeapBytes, boolean budgetSpent) {
        super(bytes);
        this.maxHeapBytes = maxHeapBytes;
        this.budgetSpent = budgetSpent;
        heapBytes = LISTINGS.contains(ApiKeys.forId(apiKey)) ? LISTING_HEAP_BYTES : 0;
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

    /** A byte that is no UTF-8 is read as a character of three bytes, so such text can grow too long for any reply. */
    @Override
    public String readString(int length) {
        String text = super.readString(length);
        if (length > Short.MAX_VALUE / 3 && text.getBytes(StandardCharsets.UTF_8).length > Short.MAX_VALUE) {
            throw new BadRequest("it sent a string of " + length + " bytes that are not UTF-8");
        }
        return text;
    }

    private void count(int bytes) {
        heapBytes += bytes;
        if (budgetSpent && heapBytes > DecodeBudget.FREE_BYTES) {
            throw new DecodeBudget.Spent();
        }
        if (heapBytes > maxHeapBytes) {
            throw new BadRequest("it sent a request whose fields, records aside, need more than " + maxHeapBytes
                    + " bytes of memory (highwater.kafka.max-decoded-size). Ask for less at a time");
        }
        if (++fields % FIELDS_PER_CLOCK_READING == 0) {
            checkTime();
        }
    }

    private void checkTime() {
        long cpuNanos = THREADS.getCurrentThreadCpuTime();
        if (fields == FIELDS_PER_CLOCK_READING) {
            startCpuNanos = cpuNanos;
        } else if (TimeUnit.NANOSECONDS.toMillis(cpuNanos - startCpuNanos) > MAX_CPU_MILLIS) {
            throw new BadRequest("it sent a request that takes more than " + MAX_CPU_MILLIS
                    + " ms to decode. Name each topic or group once, and fewer at a time");
        }
    }
}
