package io.highwater.controller.restore;

import io.highwater.metadata.backup.Inventory.Log;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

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
     * @param logs the intact copies, by broker
     */
    static List<Integer> among(Map<Integer, Log> logs) {
        if (logs.isEmpty()) {
            return List.of();
        }
        Log witness = Collections.max(logs.values(), Comparator.comparingLong(Log::highWatermark));
        long committed = witness.highWatermark();
        List<Map.Entry<Integer, Log>> agreeing = logs.entrySet().stream()
                .filter(entry -> entry.getValue().highWatermark() == committed
                        || (entry.getValue().endOffset() >= committed
                                && entry.getValue().epochAt(committed - 1) == witness.epochAt(committed - 1)))
                .toList();
        Log best = Collections.max(agreeing, Map.Entry.comparingByValue(BETTER)).getValue();
        return agreeing.stream()
                .filter(entry -> BETTER.compare(entry.getValue(), best) == 0)
                .map(Map.Entry::getKey)
                .toList();
    }
}
