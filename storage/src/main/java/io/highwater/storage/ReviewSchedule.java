package io.highwater.storage;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** When each log's upkeep is next looked at, in the store's running time. A log with nothing ahead is not in it. */
final class ReviewSchedule {
    private static final long AT_ONCE = Long.MIN_VALUE;

    private final NavigableMap<Long, Set<StoredLog>> byTime = new TreeMap<>();
    private final Map<StoredLog, Long> times = new HashMap<>();

    void soon(StoredLog log) {
        at(log, AT_ONCE);
    }

    void allSoon() {
        List<StoredLog> all = byTime.values().stream().flatMap(Set::stream).toList();
        all.forEach(this::soon);
    }

    /** An earlier time stands. */
    void at(StoredLog log, long uptimeMillis) {
        if (!log.deleted && uptimeMillis < times.getOrDefault(log, Now.NEVER)) {
            cancel(log);
            times.put(log, uptimeMillis);
            byTime.computeIfAbsent(uptimeMillis, time -> new LinkedHashSet<>()).add(log);
        }
    }

    void cancel(StoredLog log) {
        Long time = times.remove(log);
        if (time != null) {
            byTime.computeIfPresent(time, (unused, logs) -> logs.remove(log) && logs.isEmpty() ? null : logs);
        }
    }

    long nextUptimeMillis() {
        return byTime.isEmpty() ? Now.NEVER : byTime.firstKey();
    }

    @Nullable
    StoredLog takeDue(long uptimeMillis) {
        if (nextUptimeMillis() > uptimeMillis) {
            return null;
        }
        StoredLog log = byTime.firstEntry().getValue().iterator().next();
        cancel(log);
        return log;
    }
}
