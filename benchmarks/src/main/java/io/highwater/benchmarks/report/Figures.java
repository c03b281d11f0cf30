package io.highwater.benchmarks.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** What one round measured. */
public final class Figures {
    private final Map<Measure, Double> values = new LinkedHashMap<>();

    public Figures with(String label, double value) {
        return with(new Measure.Named(label), value);
    }

    public Figures with(Measure metric, double value) {
        values.put(metric, value);
        return this;
    }

    /** The figures by which rounds are compared with each other. */
    List<Measure> headlines() {
        List<Measure> rates =
                metrics().stream().filter(Measure.Rate.class::isInstance).toList();
        return rates.isEmpty() ? metrics().subList(0, 1) : rates;
    }

    @SuppressWarnings("EnumOrdinal") // Metrics are shown in the order of their declaration.
    List<Measure> metrics() {
        return values.keySet().stream()
                .sorted(Comparator.comparingInt(
                        measure -> measure instanceof Metric metric ? metric.ordinal() : Integer.MAX_VALUE))
                .toList();
    }

    public double get(Measure metric) {
        return Objects.requireNonNull(values.get(metric), metric.label());
    }

    @Override
    public String toString() {
        return metrics().stream()
                .map(metric -> metric.label() + ": " + format(get(metric)))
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
