package io.highwater.fuzz;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.jspecify.annotations.Nullable;

/** A record as the Java client reads it. */
record ReadRecord(
        long offset,
        long timestamp,
        @Nullable ByteBuffer key,
        @Nullable ByteBuffer value,
        List<Header> headers) {
    static List<ReadRecord> in(List<? extends RecordBatch> batches) {
        List<ReadRecord> records = new ArrayList<>();
        batches.forEach(batch -> batch.forEach(record -> records.add(new ReadRecord(
                record.offset(), record.timestamp(), record.key(), record.value(), List.of(record.headers())))));
        return records;
    }
}
