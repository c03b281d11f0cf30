package io.highwater.storage;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.jspecify.annotations.Nullable;

/** Collects records that the broker itself writes, with no producer behind them, into one batch. */
public final class KeyedBatch {
    private static final int RECORD_OVERHEAD_BYTES = 16;

    private final List<SimpleRecord> records = new ArrayList<>();
    private long sizeBytes;

    /** @param value null for a tombstone */
    public void add(long timestamp, byte[] key, byte @Nullable [] value) {
        records.add(new SimpleRecord(timestamp, key, value));
        sizeBytes += RECORD_OVERHEAD_BYTES + key.length + (value == null ? 0 : value.length);
    }

    public boolean isEmpty() {
        return records.isEmpty();
    }

    /** An estimate. */
    public long sizeBytes() {
        return sizeBytes;
    }

    public ProducedBatch build() {
        return new ProducedBatch(MemoryRecords.withRecords(Compression.NONE, records.toArray(SimpleRecord[]::new))
                .buffer());
    }

    /** Gives the key and value of each record in whole batches of this kind, as views of the buffer. */
    public static void forEachRecord(ByteBuffer batches, BiConsumer<ByteBuffer, @Nullable ByteBuffer> each) {
        MemoryRecords.readableRecords(batches).records().forEach(record -> each.accept(record.key(), record.value()));
    }
}
