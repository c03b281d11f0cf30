package io.highwater.storage;

/** What a log's loop has said about its upkeep. See {@link PartitionLog#applyRetention} and its neighbours. */
record LogPolicy(LogSettings settings, boolean appliesRetention, long keepTombstonesFrom) {
    static final LogPolicy INITIAL = new LogPolicy(LogSettings.KEEP_ALL, false, Long.MAX_VALUE);
}
