package io.highwater.systemtests.chaos;

import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;

/** The counts and the findings of a run. */
final class Report {
    private static final int FINDINGS_SHOWN = 20;

    private final Map<FaultKind, Integer> faults = new EnumMap<>(FaultKind.class);
    private final Map<Anomaly.Kind, Integer> anomalies = new EnumMap<>(Anomaly.Kind.class);
    private final List<String> findings = new ArrayList<>();
    private final List<String> bank = new ArrayList<>();
    private long sent;
    private long acknowledged;
    private long unknown;
    private long stored;
    private long readLive;
    private int replicasCompared;

    void injected(FaultKind kind) {
        faults.merge(kind, 1, Integer::sum);
    }

    void check(PartitionHistory history) {
        Collection<Outcome> outcomes = history.writes().values();
        sent += outcomes.size();
        acknowledged +=
                outcomes.stream().filter(Outcome.Acknowledged.class::isInstance).count();
        unknown += outcomes.stream().filter(Outcome.Unknown.class::isInstance).count();
        stored += history.log().size();
        readLive += history.reads().values().stream().mapToLong(List::size).sum();
        HistoryChecker.check(history).forEach(this::found);
    }

    void check(BankHistory history) {
        String ends = Stream.of(Attempt.End.values())
                .filter(end -> end != Attempt.End.ZOMBIE_COMMITTED)
                .map(end -> history.attempts().stream()
                                .filter(attempt -> attempt.end() == end)
                                .count()
                        + " " + end.name().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(", "));
        bank.add("Transactions: " + ends);
        bank.add("Bank: %d records committed, %d read live, and the total has changed by %d"
                .formatted(
                        history.log().size(),
                        history.reads().values().stream().mapToLong(List::size).sum(),
                        history.log().stream()
                                .mapToLong(sighting -> sighting.posting().amount())
                                .sum()));
        BankChecker.check(history).forEach(this::found);
    }

    void compare(TopicPartition partition, List<StoredReplica> replicas, long recordsRead) {
        replicasCompared += replicas.size();
        StoredReplica.compare(partition, replicas, recordsRead).forEach(this::found);
    }

    void fail(String finding) {
        findings.add(finding);
    }

    List<String> findings() {
        return findings;
    }

    List<String> summary() {
        List<String> lines = new ArrayList<>();
        lines.add("Faults: %d, of %d kinds"
                .formatted(faults.values().stream().mapToInt(count -> count).sum(), faults.size()));
        // A run that broke off has checked nothing, and must not show zeros as if it had.
        if (sent > 0) {
            lines.add("Records: %d sent, %d acknowledged, %d of unknown outcome, %d in the log, %d read live"
                    .formatted(sent, acknowledged, unknown, stored, readLive));
            lines.addAll(bank);
            lines.add("Replicas compared: " + replicasCompared);
            lines.add(Stream.of(Anomaly.Kind.values())
                    .map(kind -> anomalies.getOrDefault(kind, 0) + " " + kind.label())
                    .collect(Collectors.joining(", ", "Anomalies: ", "")));
        }
        findings.stream().limit(FINDINGS_SHOWN).forEach(finding -> lines.add("Found: " + finding));
        return lines;
    }

    private void found(Anomaly anomaly) {
        anomalies.merge(anomaly.kind(), 1, Integer::sum);
        findings.add(anomaly.toString());
    }
}
