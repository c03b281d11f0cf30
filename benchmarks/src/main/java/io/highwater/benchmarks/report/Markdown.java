package io.highwater.benchmarks.report;

import java.util.List;
import java.util.stream.Collectors;

/** The syntax of a table. */
final class Markdown {
    static final String SPREAD_NOTE =
            "Each figure is the median of its rounds, with the lowest and the highest in brackets.";

    private Markdown() {}

    static String table(List<String> heads, List<List<String>> rows) {
        return line(heads) + "|---".repeat(heads.size()) + "|\n"
                + rows.stream().map(Markdown::line).collect(Collectors.joining());
    }

    private static String line(List<String> cells) {
        return "| " + String.join(" | ", cells) + " |\n";
    }
}
