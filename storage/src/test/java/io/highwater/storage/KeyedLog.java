package io.highwater.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.metadata.PartitionId;
import io.highwater.storage.simulation.TestBatches;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.record.internal.SimpleRecord;

/** One log of a simulated store, written and read as {@code key=value}. A key alone is a tombstone. */
record KeyedLog(SimulatedStore broker, PartitionId partition) {

    record Entry(long offset, long timestamp, String key, String value) {
        @Override
        public String toString() {
            return offset + ":" + key + (value == null ? "" : "=" + value);
        }
    }

    PartitionLog log() {
        return broker.log(partition);
    }

    /** One batch, stamped with the broker's clock, then synced and committed. */
    void write(String... pairs) {
        write(batch(Compression.NONE, pairs));
    }

    void write(ProducedBatch batch) {
        append(batch);
        log().setHighWatermark(log().syncedOffset());
    }

    void append(ProducedBatch batch) {
        log().appendAsLeader(batch, Math.max(0, log().lastEpoch()));
        broker.settle();
    }

    ProducedBatch batch(Compression codec, String... pairs) {
        return validated(MemoryRecords.withRecords(codec, records(pairs)));
    }

    ProducedBatch idempotent(long producerId, int sequence, String... pairs) {
        return validated(
                MemoryRecords.withIdempotentRecords(Compression.NONE, producerId, (short) 0, sequence, records(pairs)));
    }

    ProducedBatch transactional(long producerId, int epoch, int sequence, String... pairs) {
        return validated(MemoryRecords.withTransactionalRecords(
                Compression.NONE, producerId, (short) epoch, sequence, records(pairs)));
    }

    private ProducedBatch validated(MemoryRecords records) {
        return BatchValidator.validate(records.buffer(), TestBatches.ANYTHING, broker.wallClockMillis());
    }

    private SimpleRecord[] records(String... pairs) {
        return Stream.of(pairs)
                .map(pair -> pair.split("=", 2))
                .map(parts -> new SimpleRecord(
                        broker.wallClockMillis(),
                        parts[0].getBytes(UTF_8),
                        parts.length == 1 ? null : parts[1].getBytes(UTF_8)))
                .toArray(SimpleRecord[]::new);
    }

    /** Each as {@code offset:key=value}. */
    List<String> records() {
        return entries().stream().map(Entry::toString).toList();
    }

    /** What a consumer gets from the log's start on, decoded by Kafka's own classes. */
    List<Entry> entries() {
        List<Entry> entries = new ArrayList<>();
        for (ByteBuffer bytes : batchesFrom(log().startOffset())) {
            for (RecordBatch batch : MemoryRecords.readableRecords(bytes).batches()) {
                batch.ensureValid();
                batch.forEach(record -> entries.add(
                        new Entry(record.offset(), record.timestamp(), text(record.key()), text(record.value()))));
            }
        }
        entries.removeIf(entry -> entry.offset() < log().startOffset());
        return entries;
    }

    List<ByteBuffer> batchesFrom(long offset) {
        List<ByteBuffer> copies = new ArrayList<>();
        for (long next = offset; next < log().endOffset(); ) {
            Batches batches =
                    broker.read(partition, next, Long.MAX_VALUE, 1 << 20, true).value();
            assertThat(batches.endOffset()).isGreaterThan(next);
            next = batches.endOffset();
            batches.buffers()
                    .forEach(bytes -> copies.add(ByteBuffer.allocate(bytes.remaining())
                            .put(bytes.duplicate())
                            .flip()));
            batches.release();
        }
        return copies;
    }

    long bytesInFiles() {
        return broker.files(partition, ".log").stream()
                .mapToLong(broker.disk::sizeBytes)
                .sum();
    }

    private static String text(ByteBuffer bytes) {
        return bytes == null ? null : UTF_8.decode(bytes).toString();
    }
}
