package io.highwater.benchmarks.report;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** The results as Markdown: a column for each system and, when there are two, their ratio. */
public final class Table {
    private final List<String> systems;
    private final List<String> rows = new ArrayList<>();

    public Table(List<String> systems) {
        this.systems = List.copyOf(systems);
    }

    /** Adds a workload's rows, given each system's rounds in the order of the columns. */
    public void add(String workload, List<Rounds> results) {
        Rounds first = results.get(0);
        for (Measure metric : first.metrics()) {
            List<Rounds.Spread> spreads =
                    results.stream().map(rounds -> rounds.spread(metric)).toList();
            addRow(
                    List.of(workload, Integer.toString(first.count()), metric.label()),
                    spreads,
                    Table::medianAndRange,
                    Rounds.Spread::median);
            if (metric.worstMatters()) {
                addRow(
                        List.of(workload, Integer.toString(first.count()), "worst of those"),
                        spreads,
                        spread -> Figures.format(spread.highest()),
                        Rounds.Spread::highest);
            }
        }
    }

    public boolean isEmpty() {
        return rows.isEmpty();
    }

    public String toMarkdown() {
        List<String> heads = new ArrayList<>(List.of("Workload", "Rounds", "Figure"));
        heads.addAll(systems);
        if (systems.size() == 2) {
            heads.add(systems.get(0) + " / " + systems.get(1));
        }
        return line(heads) + "|---".repeat(heads.size()) + "|\n" + String.join("", rows)
                + "\nEach figure is the median of its rounds, with the lowest and the highest in brackets.\n";
    }

    private void addRow(
            List<String> titles,
            List<Rounds.Spread> spreads,
            Function<Rounds.Spread, String> text,
            ToDoubleFunction<Rounds.Spread> compared) {
        List<String> cells = new ArrayList<>(titles);
        spreads.stream().map(text).forEach(cells::add);
        if (spreads.size() == 2) {
            double ratio = compared.applyAsDouble(spreads.get(0)) / compared.applyAsDouble(spreads.get(1));
            cells.add(Double.isFinite(ratio) ? Figures.format(ratio) + "x" : "");
        }
        rows.add(line(cells));
    }

    private static String medianAndRange(Rounds.Spread spread) {
        return Figures.format(spread.median()) + " (" + Figures.format(spread.lowest()) + "-"
                + Figures.format(spread.highest()) + ")";
    }

    private static String line(List<String> cells) {
        return "| " + String.join(" | ", cells) + " |\n";
    }
}
