package io.highwater.systemtests.simulation;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.record.internal.SimpleRecord;

/**
 * A record batch, as far as the checks need to know it. Kafka's own classes write and read the bytes.
 *
 * @param checksum stands for the content, which is different for every batch that a simulated producer makes
 * @param keyed those of its records that have a key
 * @param text the value of the one record that a transactional batch has, a marker's number, and otherwise empty
 */
record Batch(
        long baseOffset,
        long endOffset,
        int leaderEpoch,
        long checksum,
        long producerId,
        short producerEpoch,
        int sequence,
        boolean marker,
        long timestamp,
        int sizeBytes,
        List<Keyed> keyed,
        boolean transactional,
        String text) {
    static final long NO_PRODUCER = RecordBatch.NO_PRODUCER_ID;

    record Keyed(long offset, String key, boolean tombstone, int valueHash) {}

    /** A value {@code "k=v"} makes a record with that key, and {@code "k="} its tombstone. */
    static ByteBuffer encode(long producerId, int sequence, long timestamp, List<String> values) {
        SimpleRecord[] records =
                values.stream().map(value -> record(timestamp, value)).toArray(SimpleRecord[]::new);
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
                    batch.producerEpoch(),
                    batch.baseSequence(),
                    batch.isControlBatch(),
                    batch.maxTimestamp(),
                    batch.sizeInBytes(),
                    keyed(batch),
                    batch.isTransactional(),
                    transactionalText(batch)));
        }
        return batches;
    }

    /** The records from an offset on, as {@link #encode} takes them. */
    static List<String> values(ByteBuffer bytes, long fromOffset) {
        List<String> values = new ArrayList<>();
        for (Record record : MemoryRecords.readableRecords(bytes.duplicate()).records()) {
            if (record.offset() >= fromOffset) {
                values.add((record.hasKey() ? text(record.key()) + "=" : "")
                        + (record.hasValue() ? text(record.value()) : ""));
            }
        }
        return values;
    }

    private static SimpleRecord record(long timestamp, String text) {
        int sign = text.indexOf('=');
        byte[] key = sign < 0 ? null : text.substring(0, sign).getBytes(StandardCharsets.UTF_8);
        byte[] value = text.endsWith("=") ? null : text.substring(sign + 1).getBytes(StandardCharsets.UTF_8);
        return new SimpleRecord(timestamp, key, value);
    }

    private static List<Keyed> keyed(RecordBatch batch) {
        List<Keyed> keyed = new ArrayList<>();
        for (Record record : batch) {
            if (record.hasKey()) {
                int valueHash = record.hasValue() ? record.value().hashCode() : 0;
                keyed.add(new Keyed(record.offset(), text(record.key()), !record.hasValue(), valueHash));
            }
        }
        return keyed;
    }

    private static String transactionalText(RecordBatch batch) {
        if (!batch.isTransactional() || batch.countOrNull() == 0) {
            return "";
        }
        ByteBuffer value = batch.iterator().next().value();
        return batch.isControlBatch() ? Long.toString(value.getLong(value.limit() - Long.BYTES)) : text(value);
    }

    /** Distinct for any two keys, the binary ones of coordinators included. */
    private static String text(ByteBuffer bytes) {
        return StandardCharsets.ISO_8859_1.decode(bytes).toString();
    }

    int nextSequence() {
        return sequence + (int) (endOffset - baseOffset);
    }

    @Override
    public String toString() {
        return "[%d, %d) of epoch %d (%08x)".formatted(baseOffset, endOffset, leaderEpoch, checksum);
    }
}
