package io.highwater.systemtests.simulation;

import io.highwater.storage.Batches;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;

/** Batches that have left their broker's memory. */
record CopiedBatches(ByteBuffer bytes, long endOffset) implements Batches {
    /** Releases the original. */
    static CopiedBatches of(Batches original) {
        ByteBuffer bytes = ByteBuffer.allocate(original.sizeBytes());
        original.buffers().forEach(bytes::put);
        CopiedBatches copy = new CopiedBatches(bytes.flip(), original.endOffset());
        original.release();
        return copy;
    }

    /** Those that end at or before the offset. */
    CopiedBatches upTo(long offset) {
        int sizeBytes = 0;
        for (RecordBatch batch :
                MemoryRecords.readableRecords(bytes.duplicate()).batches()) {
            sizeBytes += batch.nextOffset() <= offset ? batch.sizeInBytes() : 0;
        }
        return new CopiedBatches(bytes.slice(0, sizeBytes), Math.min(offset, endOffset));
    }

    @Override
    public List<ByteBuffer> buffers() {
        return bytes.hasRemaining() ? List.of(bytes.duplicate()) : List.of();
    }

    @Override
    public int sizeBytes() {
        return bytes.remaining();
    }

    @Override
    public void release() {}
}
