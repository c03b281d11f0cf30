package io.highwater.storage;

/**
 * The producer's transactional batches between the two offsets are void. If it has none, both are the marker's.
 *
 * @param stableOffset every transaction with a later marker begins at or after it
 */
public record AbortedTransaction(long producerId, long firstOffset, long markerOffset, long stableOffset) {}
