package io.highwater.benchmarks.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/** Every speed that has no target of its own, and whether Highwater is slower in it. Then what each workload costs. */
record MatrixPage(List<Result> results) {
    private static final List<Metric> COSTS = List.of(Metric.BROKER_CPU, Metric.DISK_WRITES, Metric.BROKER_MEMORY);

    String toMarkdown() {
        List<String> heads = new ArrayList<>(List.of("Workload", "Rounds", "Figure"));
        heads.addAll(Columns.ALL);
        heads.addAll(List.of(Columns.RATIO, "Highwater is slower"));
        List<List<String>> rows = results.stream()
                .flatMap(result -> speeds(result).map(figure -> row(result, figure)))
                .toList();
        return "# Other figures\n\n![Highwater against stock Kafka, in each figure without a target](matrix.svg)\n\n"
                + Markdown.table(heads, rows)
                + "\nHighwater may be slower in `acks-1-latency`, because it syncs before it acknowledges.\n"
                + "\n## Costs\n\nEach cell has Highwater's median, and then Kafka's.\n\n"
                + costs()
                + Provenance.of(results);
    }

    Chart chart() {
        List<Chart.Bar> bars = new ArrayList<>();
        for (Result result : results) {
            speeds(result)
                    .forEach(figure -> figure.ratio()
                            .ifPresent(ratio -> bars.add(new Chart.Bar(
                                    result.title() + ": " + figure.label(),
                                    figure.advantage(ratio),
                                    OptionalDouble.empty(),
                                    figure.advantage(ratio) < 1 ? "slower" : ""))));
        }
        return new Chart("How many times better than stock Kafka", bars);
    }

    static String slower(Comparison figure) {
        Optional<Spread> ours = figure.spread(Columns.HIGHWATER);
        Optional<Spread> theirs = figure.spread(Columns.KAFKA);
        if (ours.isEmpty() || theirs.isEmpty()) {
            return "";
        }
        double lead = ours.get().median() - theirs.get().median();
        if (figure.higherIsBetter() ? lead >= 0 : lead <= 0) {
            return "no";
        }
        return ours.get().overlaps(theirs.get()) ? "**yes**, within the spread" : "**yes**";
    }

    private static Stream<Comparison> speeds(Result result) {
        return result.figures().stream()
                .filter(figure -> !figure.measures(Metric.CLIENT_CPU)
                        && COSTS.stream().noneMatch(figure::measures)
                        && !Target.covers(result, figure));
    }

    private static List<String> row(Result result, Comparison figure) {
        List<String> cells = new ArrayList<>(List.of(title(result), Integer.toString(result.rounds()), figure.label()));
        Columns.ALL.forEach(system -> cells.add(figure.cell(system)));
        cells.addAll(List.of(figure.ratioCell(), slower(figure)));
        return cells;
    }

    private String costs() {
        List<List<String>> rows = results.stream()
                .filter(result ->
                        COSTS.stream().anyMatch(cost -> result.figure(cost).isPresent()))
                .map(result -> Stream.concat(
                                Stream.of(title(result)),
                                COSTS.stream()
                                        .map(cost -> result.figure(cost)
                                                .map(MatrixPage::medians)
                                                .orElse("")))
                        .toList())
                .toList();
        return Markdown.table(
                Stream.concat(Stream.of("Workload"), COSTS.stream().map(Metric::label))
                        .toList(),
                rows);
    }

    private static String medians(Comparison figure) {
        String ratio = figure.ratioCell();
        return median(figure, Columns.HIGHWATER) + " / " + median(figure, Columns.KAFKA)
                + (ratio.isEmpty() ? "" : " = " + ratio);
    }

    private static String median(Comparison figure, String system) {
        return figure.spread(system)
                .map(spread -> Figures.format(spread.median()))
                .orElse("not run");
    }

    private static String title(Result result) {
        return "`" + result.title() + "`";
    }
}
