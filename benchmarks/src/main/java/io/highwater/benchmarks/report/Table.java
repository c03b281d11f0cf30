package io.highwater.benchmarks.report;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The results of one run as Markdown: a column for each system that ran, and Highwater's ratio to stock Kafka. */
public final class Table {
    private final List<Result> results = new ArrayList<>();

    public void add(Result result) {
        results.add(result);
    }

    public boolean isEmpty() {
        return results.isEmpty();
    }

    public String toMarkdown() {
        List<String> systems = results.stream()
                .flatMap(result -> result.figures().stream())
                .flatMap(figure -> figure.systems().keySet().stream())
                .distinct()
                .toList();
        List<String> heads = new ArrayList<>(List.of("Workload", "Rounds", "Figure"));
        heads.addAll(systems);
        if (compares(systems)) {
            heads.add(Columns.RATIO);
        }
        List<List<String>> rows = new ArrayList<>();
        for (Result result : results) {
            for (Comparison figure : result.figures()) {
                rows.add(row(result, figure, systems, Spread::describe));
                if (figure.worstMatters()) {
                    rows.add(row(result, figure.worst(), systems, spread -> Figures.format(spread.highest())));
                }
            }
        }
        return Markdown.table(heads, rows) + "\n" + Markdown.SPREAD_NOTE + "\n";
    }

    private static List<String> row(
            Result result, Comparison figure, List<String> systems, Function<Spread, String> text) {
        List<String> cells =
                new ArrayList<>(List.of(result.workload(), Integer.toString(result.rounds()), figure.label()));
        systems.forEach(system -> cells.add(figure.spread(system).map(text).orElse("")));
        if (compares(systems)) {
            cells.add(figure.ratioCell());
        }
        return cells;
    }

    private static boolean compares(List<String> systems) {
        return systems.contains(Columns.HIGHWATER) && systems.contains(Columns.KAFKA);
    }
}
