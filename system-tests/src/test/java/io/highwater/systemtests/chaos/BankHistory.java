package io.highwater.systemtests.chaos;

import java.util.List;
import java.util.Map;

/**
 * What the bank's clients did and saw. Every reader is {@code read_committed}.
 *
 * @param places by teller, its group's offset after the run: the number of its next transfer
 * @param errors those that tellers got, and that no fault explains
 * @param reads what each live consumer was given by the end, each partition in order
 * @param log the same for a new consumer after the run
 */
record BankHistory(
        List<Attempt> attempts,
        Map<Integer, Long> places,
        List<String> errors,
        Map<String, List<Sighting>> reads,
        List<Sighting> log,
        List<Ends> ends) {

    record Sighting(int partition, long offset, Posting posting, long nanos) {}

    /** A partition's offsets once the coordinators knew of no open transaction. */
    record Ends(int partition, long lastStableOffset, long highWatermark) {
        boolean stable() {
            return lastStableOffset == highWatermark;
        }
    }
}
