package io.highwater.benchmarks.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What one round measured. */
public final class Figures {
    private final SortedMap<Metric, Double> values = new TreeMap<>();

    public Figures with(Metric metric, double value) {
        values.put(metric, value);
        return this;
    }

    /** The figure by which rounds are compared with each other. */
    Metric headline() {
        return values.firstKey();
    }

    Set<Metric> metrics() {
        return values.keySet();
    }

    double get(Metric metric) {
        return Objects.requireNonNull(values.get(metric), metric.label());
    }

    @Override
    public String toString() {
        return values.entrySet().stream()
                .map(figure -> figure.getKey().label() + ": " + format(figure.getValue()))
                .collect(Collectors.joining("; "));
    }

    /** Three significant digits: more than rounds agree on. */
    static String format(double value) {
        return BigDecimal.valueOf(value)
                .round(new MathContext(3))
                .stripTrailingZeros()
                .toPlainString();
    }
}
