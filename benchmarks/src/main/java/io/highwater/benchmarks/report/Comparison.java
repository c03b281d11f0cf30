package io.highwater.benchmarks.report;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/** One figure of one workload, for each system that has it. */
public record Comparison(String label, boolean higherIsBetter, boolean worstMatters, Map<String, Spread> systems) {

    /** The figures that the first system has. */
    public static List<Comparison> of(Map<String, Rounds> results) {
        return results.values().iterator().next().metrics().stream()
                .map(measure -> of(measure, results))
                .toList();
    }

    private static Comparison of(Measure measure, Map<String, Rounds> results) {
        Map<String, Spread> systems = new LinkedHashMap<>();
        results.forEach((system, rounds) -> {
            if (rounds.metrics().contains(measure)) {
                systems.put(system, rounds.spread(measure));
            }
        });
        return new Comparison(measure.label(), measure.higherIsBetter(), measure.worstMatters(), systems);
    }

    boolean measures(Metric metric) {
        return label.equals(metric.label());
    }

    Optional<Spread> spread(String system) {
        return Optional.ofNullable(systems.get(system));
    }

    String cell(String system) {
        return spread(system).map(Spread::describe).orElse("");
    }

    /** The same figure, by each system's highest round alone. */
    Comparison worst() {
        Map<String, Spread> highest = new LinkedHashMap<>();
        systems.forEach((system, all) -> highest.put(system, new Spread(all.highest(), all.highest(), all.highest())));
        return new Comparison("worst of those", higherIsBetter, false, highest);
    }

    /** Highwater's median over stock Kafka's. Empty if either is missing, or Kafka's is zero. */
    OptionalDouble ratio() {
        Spread ours = systems.get(Columns.HIGHWATER);
        Spread theirs = systems.get(Columns.KAFKA);
        return ours == null || theirs == null || theirs.median() == 0
                ? OptionalDouble.empty()
                : OptionalDouble.of(ours.median() / theirs.median());
    }

    String ratioCell() {
        return ratio().isPresent() ? Figures.format(ratio().getAsDouble()) + "x" : "";
    }

    /** A ratio turned so that more than 1 favours Highwater. */
    double advantage(double ratio) {
        return higherIsBetter ? ratio : 1 / ratio;
    }
}
