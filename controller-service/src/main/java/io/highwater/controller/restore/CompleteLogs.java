package io.highwater.controller.restore;

import io.highwater.metadata.backup.Inventory.Log;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Tells which copies of a partition hold everything committed, when no ISR is known. */
final class CompleteLogs {
    private static final Comparator<Log> BETTER =
            Comparator.comparingInt(Log::lastEpoch).thenComparingLong(Log::endOffset);

    private CompleteLogs() {}

    /**
     * The newest log has all that was committed before its last epoch began. But it can be that of a leader that failed,
     * whose successor then committed older records and wrote none. So a log counts only if it agrees with the highest
     * watermark that any copy knows.
     *
     * @param logs the copies, by broker. A damaged one is never complete, but still tells what was committed
     * @return empty if none is complete
     */
    static List<Integer> among(Map<Integer, Log> logs) {
        Map<Integer, Log> candidates = new TreeMap<>(logs);
        candidates.values().removeIf(log -> logs.values().stream().anyMatch(other -> overrules(other, log)));
        if (candidates.isEmpty()) {
            return List.of();
        }
        Log witness = Collections.max(candidates.values(), Comparator.comparingLong(Log::highWatermark));
        candidates.values().removeIf(log -> log.damaged() || !agrees(log, witness));
        return candidates.entrySet().stream()
                .filter(entry -> BETTER.compare(entry.getValue(), Collections.max(candidates.values(), BETTER)) == 0)
                .map(Map.Entry::getKey)
                .toList();
    }

    /**
     * Only after an unclean election is a record of a later epoch committed at the same or a lower offset. The earlier
     * history has then been given up, and electing it again would lose all that was acknowledged since.
     */
    private static boolean overrules(Log later, Log earlier) {
        return earlier.committedEpoch() != Log.NO_EPOCH
                && later.committedEpoch() > earlier.committedEpoch()
                && later.highWatermark() <= earlier.highWatermark();
    }

    private static boolean agrees(Log log, Log witness) {
        long committed = witness.highWatermark();
        return log.highWatermark() == committed
                || (log.endOffset() >= committed
                        && (witness.committedEpoch() == Log.NO_EPOCH
                                || log.epochAt(committed - 1) == witness.committedEpoch()));
    }
}
