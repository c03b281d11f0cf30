package io.highwater.benchmarks.report;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/** The end of a page: the command and the machine behind each of its rows. */
final class Provenance {
    private Provenance() {}

    static String of(List<Result> results) {
        StringBuilder text = new StringBuilder("\n## How these were measured\n\n");
        text.append(Markdown.SPREAD_NOTE).append(" `bin/benchmark --report` writes this page.\n\n");
        results.stream()
                .collect(Collectors.groupingBy(
                        result -> List.of(result.options(), result.machine()),
                        LinkedHashMap::new,
                        Collectors.mapping(Result::workload, Collectors.joining(" "))))
                .forEach((run, workloads) ->
                        text.append("- `bin/benchmark " + run.get(0) + " " + workloads + "`. " + run.get(1) + "\n"));
        for (Result result : results) {
            result.notes().forEach(note -> text.append("- `" + result.title() + "`: " + note + "\n"));
        }
        return text.toString();
    }
}
