package io.highwater.benchmarks.endurance;

import io.highwater.benchmarks.cluster.BenchmarkFailure;
import io.highwater.benchmarks.cluster.Vitals;
import io.highwater.benchmarks.report.Figures;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One service's samples over a run. The first quarter is left out, since tails, caches and pools fill in it. */
public final class Trend {
    private static final double EARLY_FROM = 0.25;
    private static final double LATE_FROM = 0.8;
    private static final double WINDOW = 0.2;
    private static final int LEAST_SAMPLES = 3;
    private static final int CLASSES_SHOWN = 12;

    private final String service;
    private final NavigableMap<Double, Vitals> samples = new TreeMap<>();

    public Trend(String service) {
        this.service = service;
    }

    /**
     * Gives a line for the log.
     *
     * @param progress the share of the run that has passed
     */
    public String add(double progress, Vitals vitals) {
        samples.put(progress, vitals);
        return Stream.of(Resource.values())
                .map(resource ->
                        String.format(Locale.ROOT, "%s %.1f", resource.label, resource.amount.applyAsDouble(vitals)))
                .collect(Collectors.joining(", ", service + ": ", ""));
    }

    public void report(Figures figures) {
        for (Resource resource : Resource.values()) {
            figures.with(service + ", " + resource.label + ", early", median(resource, EARLY_FROM));
            figures.with(service + ", " + resource.label + ", late", median(resource, LATE_FROM));
        }
    }

    /** A sentence for each resource that grew by more than its allowance. */
    public List<String> leaks() {
        return Stream.of(Resource.values())
                .filter(resource -> median(resource, LATE_FROM) - median(resource, EARLY_FROM) > resource.allowance)
                .map(resource -> String.format(
                        Locale.ROOT,
                        "%s's %s grew from %.1f to %.1f",
                        service,
                        resource.label,
                        median(resource, EARLY_FROM),
                        median(resource, LATE_FROM)))
                .toList();
    }

    /** Where to begin looking for a leak. */
    public String heapGrowth() {
        return service + "'s heap grew most in "
                + middle(Resource.HEAP, LATE_FROM)
                        .heap()
                        .growthSince(middle(Resource.HEAP, EARLY_FROM).heap(), CLASSES_SHOWN);
    }

    private double median(Resource resource, double from) {
        return resource.amount.applyAsDouble(middle(resource, from));
    }

    private Vitals middle(Resource resource, double from) {
        List<Vitals> window = samples.subMap(from, from + WINDOW).values().stream()
                .sorted(Comparator.comparingDouble(resource.amount))
                .toList();
        if (window.size() < LEAST_SAMPLES) {
            throw new BenchmarkFailure("There are too few samples of " + service + " to judge. Raise --duration.");
        }
        return window.get(window.size() / 2);
    }
}
