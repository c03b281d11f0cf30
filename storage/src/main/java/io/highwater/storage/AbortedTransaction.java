package io.highwater.storage;

/**
 * The producer's transactional batches between the two offsets are void.
 *
 * @param stableOffset every transaction with a later marker begins at or after it
 */
public record AbortedTransaction(long producerId, long firstOffset, long markerOffset, long stableOffset) {}
