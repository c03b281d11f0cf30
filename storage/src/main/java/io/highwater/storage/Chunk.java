package io.highwater.storage;

import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Memory that is filled once and then shared. Threads use only absolute positions in it, or slices of their own. */
final class Chunk {
    private final ByteBuffer bytes;
    private final Consumer<ByteBuffer> onFree;
    private final AtomicInteger references = new AtomicInteger(1);

    Chunk(ByteBuffer bytes, Consumer<ByteBuffer> onFree) {
        this.bytes = bytes;
        this.onFree = onFree;
    }

    ByteBuffer bytes() {
        return bytes;
    }

    Chunk retain() {
        references.incrementAndGet();
        return this;
    }

    void release() {
        int left = references.decrementAndGet();
        if (left == 0) {
            onFree.accept(bytes);
        } else if (left < 0) {
            throw new IllegalStateException("A chunk was released twice");
        }
    }
}
