package io.highwater.benchmarks.report;

import java.util.ArrayList;
import java.util.List;

/** One system's rounds of one workload, oldest first. */
public final class Rounds {
    private static final double NOTABLE_GAIN = 1.05;

    private final List<Figures> rounds = new ArrayList<>();

    public void add(Figures round) {
        rounds.add(round);
    }

    /** Whether the latest round failed to beat the best before it by more than 5%. */
    public boolean levelledOff() {
        return rounds.size() >= 2 && rounds.get(0).headlines().stream().allMatch(this::levelledOff);
    }

    private boolean levelledOff(Measure metric) {
        double value = rounds.get(rounds.size() - 1).get(metric);
        return rounds.subList(0, rounds.size() - 1).stream()
                .mapToDouble(round -> round.get(metric))
                .anyMatch(earlier ->
                        metric.higherIsBetter() ? value <= earlier * NOTABLE_GAIN : earlier <= value * NOTABLE_GAIN);
    }

    List<Measure> metrics() {
        return rounds.get(0).metrics();
    }

    Spread spread(Measure metric) {
        double[] sorted =
                rounds.stream().mapToDouble(round -> round.get(metric)).sorted().toArray();
        double median = (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
        return new Spread(sorted[0], median, sorted[sorted.length - 1]);
    }
}
