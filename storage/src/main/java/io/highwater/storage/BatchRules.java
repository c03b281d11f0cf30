package io.highwater.storage;

/**
 * What a topic demands of a produced batch.
 *
 * @param maxUnpackedBytes the most that its records may unpack to
 * @param logAppendTime whether the broker's clock replaces the producer's timestamps
 * @param maxPastMillis how far a producer's timestamp may lie before the broker's clock
 * @param maxFutureMillis how far it may lie after it
 * @param keysRequired true on a compacted topic
 */
public record BatchRules(
        int maxBatchBytes,
        long maxUnpackedBytes,
        boolean logAppendTime,
        long maxPastMillis,
        long maxFutureMillis,
        boolean keysRequired) {}
