package io.highwater.fuzz;

import static io.highwater.storage.simulation.TestBatches.TIMESTAMP;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.highwater.storage.BatchValidator;
import io.highwater.storage.ProducedBatch;
import io.highwater.storage.simulation.TestBatches;
import java.nio.ByteBuffer;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;

/** Small batches as the Java client writes them, with a repeated key, a tombstone, a header and times out of order. */
final class SampleBatches {
    static final int RECORDS = 4;

    private SampleBatches() {}

    static MemoryRecords plain() {
        return packed(CompressionType.NONE);
    }

    static MemoryRecords packed(CompressionType codec) {
        return MemoryRecords.withRecords(Compression.of(codec).build(), records());
    }

    static MemoryRecords idempotent(long producerId, int sequence) {
        return MemoryRecords.withIdempotentRecords(Compression.NONE, producerId, (short) 0, sequence, records());
    }

    static MemoryRecords transactional(long producerId, int sequence) {
        return MemoryRecords.withTransactionalRecords(Compression.NONE, producerId, (short) 0, sequence, records());
    }

    static ProducedBatch validated(MemoryRecords batch) {
        return BatchValidator.validate(batch.buffer(), TestBatches.ANYTHING, TIMESTAMP);
    }

    static byte[] bytes(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.duplicate().get(bytes);
        return bytes;
    }

    private static SimpleRecord[] records() {
        Header[] headers = {new RecordHeader("h", text("x")), new RecordHeader("n", null)};
        return new SimpleRecord[] {
            new SimpleRecord(TIMESTAMP, text("a"), text("first")),
            new SimpleRecord(TIMESTAMP + 900, text("b"), text("v".repeat(20)), headers),
            new SimpleRecord(TIMESTAMP - 5, text("a"), text("")),
            new SimpleRecord(TIMESTAMP + 1, text("c"), null)
        };
    }

    private static byte[] text(String text) {
        return text.getBytes(UTF_8);
    }
}
