package io.highwater.storage;

import java.nio.ByteBuffer;
import java.util.List;

/** What a reader of committed records gets where transactions were aborted. */
record BatchesWithAborts(Batches batches, List<AbortedTransaction> aborted) implements Batches {

    @Override
    public List<ByteBuffer> buffers() {
        return batches.buffers();
    }

    @Override
    public int sizeBytes() {
        return batches.sizeBytes();
    }

    @Override
    public long endOffset() {
        return batches.endOffset();
    }

    @Override
    public void release() {
        batches.release();
    }
}
