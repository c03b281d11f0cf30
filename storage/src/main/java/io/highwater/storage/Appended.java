package io.highwater.storage;

/**
 * Where a produced batch stands in the log.
 *
 * @param endOffset the offset after its last record
 * @param logAppendTime the time that the broker stamped on it, or -1 if it keeps the producer's timestamps
 */
public record Appended(long baseOffset, long endOffset, long logAppendTime) {}
