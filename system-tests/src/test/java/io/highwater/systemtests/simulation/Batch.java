package io.highwater.systemtests.simulation;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.record.internal.SimpleRecord;

/**
 * A record batch, as far as the checks need to know it. Kafka's own classes write and read the bytes.
 *
 * @param checksum stands for the content, which is different for every batch that a simulated producer makes
 */
record Batch(long baseOffset, long endOffset, int leaderEpoch, long checksum, long producerId, int sequence) {
    static final long NO_PRODUCER = RecordBatch.NO_PRODUCER_ID;

    static ByteBuffer encode(long producerId, int sequence, List<String> values) {
        SimpleRecord[] records = values.stream()
                .map(value -> new SimpleRecord(0L, value.getBytes(StandardCharsets.UTF_8)))
                .toArray(SimpleRecord[]::new);
        return (producerId == NO_PRODUCER
                        ? MemoryRecords.withRecords(Compression.NONE, records)
                        : MemoryRecords.withIdempotentRecords(
                                Compression.NONE, producerId, (short) 0, sequence, records))
                .buffer();
    }

    /** Throws if a checksum is wrong. */
    static List<Batch> decode(ByteBuffer bytes) {
        List<Batch> batches = new ArrayList<>();
        for (RecordBatch batch :
                MemoryRecords.readableRecords(bytes.duplicate()).batches()) {
            batch.ensureValid();
            batches.add(new Batch(
                    batch.baseOffset(),
                    batch.nextOffset(),
                    batch.partitionLeaderEpoch(),
                    batch.checksum(),
                    batch.producerId(),
                    batch.baseSequence()));
        }
        return batches;
    }

    static List<String> values(ByteBuffer bytes) {
        List<String> values = new ArrayList<>();
        MemoryRecords.readableRecords(bytes.duplicate())
                .records()
                .forEach(record ->
                        values.add(StandardCharsets.UTF_8.decode(record.value()).toString()));
        return values;
    }

    int nextSequence() {
        return sequence + (int) (endOffset - baseOffset);
    }

    @Override
    public String toString() {
        return "[%d, %d) of epoch %d (%08x)".formatted(baseOffset, endOffset, leaderEpoch, checksum);
    }
}
