package io.highwater.kafkatests.differential;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.MemoryRecordsBuilder;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.jspecify.annotations.Nullable;

/**
 * Makes a request's records from {@link Request#binary} bytes, from a list of values, or from a map with {@code values}
 * and any of {@code key}, {@code header}, {@code times}, {@code codec}, {@code producerId}, {@code producerEpoch},
 * {@code sequence} and {@code transactional}.
 */
final class Batches {
    /** One time for both clusters, and too recent for retention. */
    private static final long NOW = System.currentTimeMillis();

    private Batches() {}

    static MemoryRecords from(Object description, Aliases aliases) {
        if (description instanceof byte[] bytes) {
            return MemoryRecords.readableRecords(ByteBuffer.wrap(bytes));
        }
        Map<Object, Object> batch =
                new HashMap<>(description instanceof Map<?, ?> map ? map : Map.of("values", description));
        MemoryRecordsBuilder builder = MemoryRecords.builder(
                ByteBuffer.allocate(1024),
                Compression.of((String) batch.getOrDefault("codec", "none")).build(),
                TimestampType.CREATE_TIME,
                0);
        builder.setProducerState(
                Long.parseLong(aliases.value(batch.getOrDefault("producerId", RecordBatch.NO_PRODUCER_ID)
                        .toString())),
                Short.parseShort(batch.getOrDefault("producerEpoch", RecordBatch.NO_PRODUCER_EPOCH)
                        .toString()),
                (int) batch.getOrDefault("sequence", RecordBatch.NO_SEQUENCE),
                (boolean) batch.getOrDefault("transactional", false));
        Header[] headers = batch.containsKey("header")
                ? new Header[] {new RecordHeader("header", bytes(batch.get("header")))}
                : new Header[0];
        List<?> values = (List<?>) batch.get("values");
        for (int i = 0; i < values.size(); i++) {
            long time = batch.get("times") instanceof List<?> times ? ((Number) times.get(i)).longValue() : NOW;
            builder.append(time, bytes(batch.get("key")), bytes(values.get(i)), headers);
        }
        return builder.build();
    }

    private static byte @Nullable [] bytes(@Nullable Object text) {
        return text == null ? null : text.toString().getBytes(StandardCharsets.UTF_8);
    }
}
