package io.highwater.benchmarks.report;

import static io.highwater.benchmarks.report.Metric.ACK_P50;
import static io.highwater.benchmarks.report.Metric.ACK_P99;
import static io.highwater.benchmarks.report.Metric.BACK_IN_SYNC;
import static io.highwater.benchmarks.report.Metric.BROKER_CPU;
import static io.highwater.benchmarks.report.Metric.BROKER_MEMORY;
import static io.highwater.benchmarks.report.Metric.END_TO_END_P99;
import static io.highwater.benchmarks.report.Metric.IDLE_CPU;
import static io.highwater.benchmarks.report.Metric.SLOWED_SHARE;
import static io.highwater.benchmarks.report.Metric.THROUGHPUT;

import java.util.List;
import java.util.Optional;

/**
 * What Highwater sets out to reach in one figure, with factor 3 and without TLS.
 *
 * @param relative whether the limit is on the ratio to stock Kafka, or on Highwater's own figure
 */
public record Target(String workload, Metric metric, double limit, boolean relative) {
    private static final double SHARE_OF_CEILING = 0.9;

    static final List<Target> ALL = List.of(
            ratio("produce-large", THROUGHPUT, 2),
            ratio("produce-defaults", THROUGHPUT, 2),
            ratio("produce-large", BROKER_CPU, 0.4),
            ratio("produce-defaults", BROKER_CPU, 0.4),
            ratio("produce-small", BROKER_CPU, 0.4),
            ratio("latency-1k", ACK_P99, 0.5),
            ratio("latency-1k", END_TO_END_P99, 0.5),
            ratio("latency-10k", ACK_P99, 0.33),
            ratio("latency-10k", END_TO_END_P99, 0.33),
            ratio("latency-wide", ACK_P99, 0.2),
            ratio("latency-wide", END_TO_END_P99, 0.2),
            ratio("latency-1k", ACK_P50, 1),
            ratio("consume-live", THROUGHPUT, 1),
            ratio("consume-disk", THROUGHPUT, 1),
            ratio("produce-large", BROKER_MEMORY, 0.5),
            ratio("restart", BACK_IN_SYNC, 0.5),
            new Target("idle", IDLE_CPU, 5, false),
            new Target("produce-slow-sync", SLOWED_SHARE, 0.7, false));

    enum Verdict {
        MET("met"),
        MET_AT_CEILING("met: at least 90% of the ceiling, which is below the target"),
        MISSED("**missed**"),
        NOT_MEASURED("not measured");

        final String words;

        Verdict(String words) {
            this.words = words;
        }
    }

    public static List<String> workloads() {
        return ALL.stream().map(Target::workload).distinct().toList();
    }

    static boolean covers(Result result, Comparison figure) {
        return ALL.stream().anyMatch(target -> target.appliesTo(result) && figure.measures(target.metric));
    }

    boolean appliesTo(Result result) {
        return result.title().equals(workload);
    }

    Optional<Comparison> figureIn(List<Result> results) {
        return results.stream().filter(this::appliesTo).findFirst().flatMap(result -> result.figure(metric));
    }

    String describe() {
        String bound = metric.higherIsBetter() ? "at least " : relative ? "at most " : "under ";
        return bound + Figures.format(limit) + (relative ? "x" : "");
    }

    Verdict judge(Comparison figure) {
        Optional<Double> ours = median(figure, Columns.HIGHWATER);
        Optional<Double> unit = relative ? median(figure, Columns.KAFKA) : Optional.of(1.0);
        if (ours.isEmpty() || unit.isEmpty()) {
            return Verdict.NOT_MEASURED;
        }
        double reached = ours.get();
        double needed = limit * unit.get();
        if (metric.higherIsBetter() ? reached >= needed : relative ? reached <= needed : reached < needed) {
            return Verdict.MET;
        }
        boolean atCeiling = metric == THROUGHPUT
                && median(figure, Columns.CEILING)
                        .filter(ceiling -> ceiling < needed && reached >= SHARE_OF_CEILING * ceiling)
                        .isPresent();
        return atCeiling ? Verdict.MET_AT_CEILING : Verdict.MISSED;
    }

    private static Optional<Double> median(Comparison figure, String system) {
        return figure.spread(system).map(Spread::median);
    }

    private static Target ratio(String workload, Metric metric, double limit) {
        return new Target(workload, metric, limit, true);
    }
}
