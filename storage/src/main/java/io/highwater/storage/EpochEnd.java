package io.highwater.storage;

/** Where a leader epoch's batches end in a log. */
public record EpochEnd(int epoch, long endOffset) {}
