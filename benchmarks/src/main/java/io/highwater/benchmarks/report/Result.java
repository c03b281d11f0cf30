package io.highwater.benchmarks.report;

import java.util.List;
import java.util.Optional;

/**
 * What one run found for one workload.
 *
 * @param variant what makes it a row of its own, such as TLS; empty for the usual set-up
 * @param options the command's options that bear on the figures
 * @param notes what a reader must know to judge them
 */
public record Result(
        String workload,
        String variant,
        String options,
        String machine,
        List<String> notes,
        int rounds,
        List<Comparison> figures) {

    /** A later result with the same title replaces this one. */
    String title() {
        return variant.isEmpty() ? workload : workload + " (" + variant + ")";
    }

    Optional<Comparison> figure(Metric metric) {
        return figures.stream().filter(figure -> figure.measures(metric)).findFirst();
    }
}
