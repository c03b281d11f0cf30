package io.highwater.systemtests.chaos;

import java.util.List;
import java.util.Map;

/**
 * What the clients did and saw on one partition.
 *
 * @param reads what each live consumer was given, in that order
 * @param log the partition as a new consumer read it after the run
 */
record PartitionHistory(int partition, Map<RecordId, Outcome> writes, Map<String, List<Entry>> reads, List<Entry> log) {
    record Entry(long offset, RecordId id) {}
}
