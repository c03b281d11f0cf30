package io.highwater.storage.simulation;

import io.highwater.storage.BatchRules;
import io.highwater.storage.BatchValidator;
import io.highwater.storage.ProducedBatch;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;

/** Batches as Kafka's Java client makes and reads them. */
public final class TestBatches {
    public static final long TIMESTAMP = 1_700_000_000_000L;
    public static final BatchRules ANYTHING =
            new BatchRules(Integer.MAX_VALUE, Long.MAX_VALUE, false, Long.MAX_VALUE, Long.MAX_VALUE, false);

    private TestBatches() {}

    public static ProducedBatch of(String... values) {
        return validated(MemoryRecords.withRecords(Compression.NONE, records(values)));
    }

    public static ProducedBatch idempotent(long producerId, int epoch, int sequence, String... values) {
        return validated(MemoryRecords.withIdempotentRecords(
                Compression.NONE, producerId, (short) epoch, sequence, records(values)));
    }

    public static ProducedBatch transactional(long producerId, int epoch, int sequence, String... values) {
        return new ProducedBatch(MemoryRecords.withTransactionalRecords(
                        Compression.NONE, producerId, (short) epoch, sequence, records(values))
                .buffer());
    }

    /** One record of that value for each timestamp. */
    public static ProducedBatch timed(String value, long... timestamps) {
        SimpleRecord[] records = LongStream.of(timestamps)
                .mapToObj(timestamp -> new SimpleRecord(timestamp, value.getBytes(StandardCharsets.UTF_8)))
                .toArray(SimpleRecord[]::new);
        return validated(MemoryRecords.withRecords(Compression.NONE, records));
    }

    /** As a leader sends it. */
    public static ByteBuffer replicated(long baseOffset, int leaderEpoch, String... values) {
        return MemoryRecords.withRecords(baseOffset, Compression.NONE, leaderEpoch, records(values))
                .buffer();
    }

    public static SimpleRecord[] records(String... values) {
        return Stream.of(values)
                .map(value -> new SimpleRecord(TIMESTAMP, value.getBytes(StandardCharsets.UTF_8)))
                .toArray(SimpleRecord[]::new);
    }

    /** The values in whole batches, whose CRCs must hold. */
    public static List<String> values(ByteBuffer batches) {
        List<String> values = new ArrayList<>();
        MemoryRecords.readableRecords(batches.duplicate()).batches().forEach(batch -> {
            batch.ensureValid();
            batch.forEach(record ->
                    values.add(StandardCharsets.UTF_8.decode(record.value()).toString()));
        });
        return values;
    }

    private static ProducedBatch validated(MemoryRecords records) {
        return BatchValidator.validate(records.buffer(), ANYTHING, TIMESTAMP);
    }
}
