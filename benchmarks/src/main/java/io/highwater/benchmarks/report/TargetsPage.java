package io.highwater.benchmarks.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;

/** Each target, what was measured for it, and whether that meets it. */
record TargetsPage(List<Result> results) {

    String toMarkdown() {
        List<String> heads = new ArrayList<>(List.of("Workload", "Figure"));
        heads.addAll(Columns.ALL);
        heads.addAll(List.of(Columns.RATIO, "Target", "Result"));
        List<Result> shown = results.stream()
                .filter(result -> Target.ALL.stream().anyMatch(target -> target.appliesTo(result)))
                .toList();
        return "# Targets\n\n![Highwater against stock Kafka, in each figure with a target](targets.svg)\n\n"
                + Markdown.table(heads, Target.ALL.stream().map(this::row).toList())
                + Provenance.of(shown);
    }

    /** A target on Highwater's own figure has no bar. */
    Chart chart() {
        List<Chart.Bar> bars = new ArrayList<>();
        for (Target target : Target.ALL) {
            Comparison figure = figure(target);
            if (target.relative() && figure.ratio().isPresent()) {
                bars.add(new Chart.Bar(
                        target.workload() + ": " + figure.label(),
                        figure.advantage(figure.ratio().getAsDouble()),
                        OptionalDouble.of(figure.advantage(target.limit())),
                        target.judge(figure) == Target.Verdict.MISSED ? "missed" : ""));
            }
        }
        return new Chart("How many times better than stock Kafka. A stroke marks the target.", bars);
    }

    private List<String> row(Target target) {
        Comparison figure = figure(target);
        List<String> cells = new ArrayList<>(List.of("`" + target.workload() + "`", figure.label()));
        Columns.ALL.forEach(system -> cells.add(figure.cell(system)));
        cells.addAll(List.of(figure.ratioCell(), target.describe(), target.judge(figure).words));
        return cells;
    }

    private Comparison figure(Target target) {
        Metric metric = target.metric();
        return target.figureIn(results)
                .orElseGet(() -> new Comparison(metric.label(), metric.higherIsBetter(), false, Map.of()));
    }
}
