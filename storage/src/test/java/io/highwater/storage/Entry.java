package io.highwater.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.highwater.storage.simulation.TestBatches;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.record.internal.SimpleRecord;

/** A record as Kafka's client reads it. Its text is "key=value", "key=" for a tombstone, or "=value" without a key. */
record Entry(long offset, long timestamp, int epoch, String text) {

    String key() {
        return text.substring(0, text.indexOf('='));
    }

    boolean isTombstone() {
        return text.endsWith("=");
    }

    @Override
    public String toString() {
        return offset + ":" + text;
    }

    /** Of no producer, if that is negative. */
    static ProducedBatch batch(Compression codec, long producer, int sequence, long timestamp, String... texts) {
        SimpleRecord[] records = Stream.of(texts)
                .map(text -> text.split("=", 2))
                .map(parts -> new SimpleRecord(timestamp, bytes(parts[0]), bytes(parts[1])))
                .toArray(SimpleRecord[]::new);
        MemoryRecords batch = producer < 0
                ? MemoryRecords.withRecords(codec, records)
                : MemoryRecords.withIdempotentRecords(codec, producer, (short) 0, sequence, records);
        return BatchValidator.validate(batch.buffer(), TestBatches.ANYTHING, timestamp);
    }

    /** The records from the offset on. It releases the batches. */
    static List<Entry> drain(Batches batches, long fromOffset) {
        List<Entry> entries = batches.buffers().stream()
                .flatMap(buffer -> in(buffer).stream())
                .filter(entry -> entry.offset() >= fromOffset)
                .toList();
        batches.release();
        return entries;
    }

    static List<Entry> in(ByteBuffer batches) {
        List<Entry> entries = new ArrayList<>();
        for (RecordBatch batch :
                MemoryRecords.readableRecords(batches.duplicate()).batches()) {
            batch.ensureValid();
            batch.forEach(record -> entries.add(new Entry(
                    record.offset(),
                    record.timestamp(),
                    batch.partitionLeaderEpoch(),
                    text(record.key()) + "=" + text(record.value()))));
        }
        return entries;
    }

    private static byte[] bytes(String text) {
        return text.isEmpty() ? null : text.getBytes(UTF_8);
    }

    private static String text(ByteBuffer bytes) {
        return bytes == null ? "" : UTF_8.decode(bytes).toString();
    }
}
