package io.highwater.storage;

/**
 * What the scrub has done. The first three count from when the store was opened.
 *
 * @param flaws how often it has found a log with bad batches
 * @param rebuiltFiles indexes and producer snapshots that it has written again
 * @param flawedLogs the logs that still had bad batches when it last looked
 * @param passEndedMillis by the wall clock; 0 if no pass has ended yet
 */
public record ScrubStatistics(long readBytes, long flaws, long rebuiltFiles, int flawedLogs, long passEndedMillis) {}
