package io.highwater.storage;

/** A record found by its timestamp. */
public record TimedOffset(long offset, long timestamp, int leaderEpoch) {}
