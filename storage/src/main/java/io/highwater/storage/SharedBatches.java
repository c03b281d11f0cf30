package io.highwater.storage;

import java.nio.ByteBuffer;
import java.util.List;

/** Batches as views of chunks, of which it holds one reference each. */
record SharedBatches(List<ByteBuffer> buffers, List<Chunk> chunks, int sizeBytes, long endOffset) implements Batches {

    static SharedBatches none(long offset) {
        return new SharedBatches(List.of(), List.of(), 0, offset);
    }

    /** Moves the bytes to a chunk of their own size, so that a slow reader of a few does not pin many. */
    SharedBatches compacted(ChunkPool pool) {
        if (sizeBytes == 0) {
            return this;
        }
        Chunk own = pool.take(sizeBytes);
        ByteBuffer copy = own.bytes().slice(0, sizeBytes);
        buffers.forEach(copy::put);
        release();
        return new SharedBatches(List.of(copy.flip()), List.of(own), sizeBytes, endOffset);
    }

    @Override
    public void release() {
        chunks.forEach(Chunk::release);
    }
}
