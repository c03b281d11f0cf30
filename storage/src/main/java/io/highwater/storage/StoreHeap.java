package io.highwater.storage;

/**
 * The heap that a store may use for what grows with its clients' behaviour.
 *
 * @param producerBytes for what all logs know of their idempotent producers
 * @param compactionBytes for the keys of one pass of compaction
 */
public record StoreHeap(long producerBytes, long compactionBytes) {
    static final StoreHeap DEFAULT = new StoreHeap(64L << 20, 40L << 20);
}
