package io.highwater.systemtests.chaos;

import io.highwater.systemtests.chaos.Anomaly.Kind;
import io.highwater.systemtests.chaos.PartitionHistory.Entry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Holds what producers were told and what live consumers saw against the log as it ended. */
final class HistoryChecker {
    private final PartitionHistory history;
    private final List<Anomaly> anomalies = new ArrayList<>();
    private final Map<RecordId, Long> offsets = new HashMap<>();
    private final Map<Long, RecordId> records = new HashMap<>();

    private HistoryChecker(PartitionHistory history) {
        this.history = history;
    }

    static List<Anomaly> check(PartitionHistory history) {
        HistoryChecker checker = new HistoryChecker(history);
        checker.checkLog();
        history.writes().forEach(checker::checkWrite);
        history.reads().forEach(checker::checkReads);
        return checker.anomalies;
    }

    private void checkLog() {
        checkOffsets("the final read", history.log());
        Map<Integer, RecordId> previous = new HashMap<>();
        for (Entry entry : history.log()) {
            RecordId id = entry.id();
            records.put(entry.offset(), id);
            Outcome outcome = history.writes().get(id);
            if (outcome == null || outcome instanceof Outcome.Refused) {
                String why = outcome == null ? "never sent there" : "refused";
                report(Kind.PHANTOM, "%s is at offset %d, but was %s", id, entry.offset(), why);
                continue;
            }
            Long first = offsets.putIfAbsent(id, entry.offset());
            if (first != null) {
                report(Kind.DOUBLED, "%s is at offsets %d and %d", id, first, entry.offset());
                continue;
            }
            RecordId before = previous.put(id.producer(), id);
            if (before != null && before.number() > id.number()) {
                report(Kind.REORDERED, "%s is at offset %d, after %s", id, entry.offset(), before);
            }
        }
    }

    private void checkWrite(RecordId id, Outcome outcome) {
        if (outcome instanceof Outcome.Refused refused) {
            report(Kind.REFUSED, "%s is valid, but got %s", id, refused.error());
        } else if (outcome instanceof Outcome.Acknowledged acknowledged) {
            long promised = acknowledged.offset();
            if (!offsets.containsKey(id)) {
                report(Kind.LOST, "%s was acknowledged at offset %d, and is not in the log", id, promised);
            } else if (!id.equals(records.get(promised))) {
                report(Kind.MOVED, "%s was acknowledged at offset %d, but is at %d", id, promised, offsets.get(id));
            }
        }
    }

    private void checkReads(String reader, List<Entry> seen) {
        checkOffsets(reader, seen);
        for (Entry entry : seen) {
            RecordId now = records.get(entry.offset());
            if (now == null) {
                report(Kind.VANISHED, "%s saw %s at offset %d, where nothing is", reader, entry.id(), entry.offset());
            } else if (!now.equals(entry.id())) {
                report(Kind.CHANGED, "%s saw %s at offset %d, where %s is", reader, entry.id(), entry.offset(), now);
            }
        }
    }

    /** Without compaction or transactions, a reader gets every offset from 0, once and in order. */
    private void checkOffsets(String reader, List<Entry> seen) {
        long expected = 0;
        for (Entry entry : seen) {
            if (entry.offset() != expected) {
                report(Kind.MISCOUNTED, "%s got offset %d in place of %d", reader, entry.offset(), expected);
            }
            expected = entry.offset() + 1;
        }
    }

    private void report(Kind kind, String format, Object... values) {
        anomalies.add(new Anomaly(kind, "on partition " + history.partition(), format.formatted(values)));
    }
}
