package io.highwater.admin.records;

import java.nio.charset.StandardCharsets;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Sizes in Kafka's message format 2. */
final class RecordSize {
    private static final int BATCH_HEADER_BYTES = 61;
    /** Attributes, and the offset and time deltas, which are 0 for a batch's first record. */
    private static final int FIRST_RECORD_FIXED_BYTES = 3;

    private RecordSize() {}

    /** The size of an uncompressed batch of this record alone, which is what max.message.bytes limits. */
    static long asBatchBytes(byte @Nullable [] key, byte @Nullable [] value, Iterable<Header> headers) {
        long body = FIRST_RECORD_FIXED_BYTES + fieldBytes(key) + fieldBytes(value);
        int count = 0;
        for (Header header : headers) {
            body += fieldBytes(header.key().getBytes(StandardCharsets.UTF_8)) + fieldBytes(header.value());
            count++;
        }
        body += varintBytes(count);
        return BATCH_HEADER_BYTES + varintBytes(body) + body;
    }

    private static long fieldBytes(byte @Nullable [] field) {
        return field == null ? 1 : varintBytes(field.length) + (long) field.length;
    }

    /** Seven bits to a byte, one of them for the sign. */
    private static int varintBytes(long number) {
        return (Long.SIZE - Long.numberOfLeadingZeros(number)) / 7 + 1;
    }
}
