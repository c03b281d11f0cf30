package io.highwater.benchmarks;

import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.report.Columns;
import io.highwater.benchmarks.workload.Scenario;
import java.util.List;
import java.util.Set;

/** Which of a run's contenders take part in a workload: the systems that are compared, and references beside them. */
record Lineup(List<Contender> all) {
    private static final Set<String> WITH_CEILING = Set.of("produce-large", "produce-defaults", "produce-small");
    private static final Set<String> WITH_FLUSHING_KAFKA =
            Set.of("produce-large", "produce-defaults", "latency-10k", "latency-wide", "latency-1k");

    static boolean hasCeiling(Scenario scenario) {
        return WITH_CEILING.contains(scenario.name());
    }

    List<Contender> systems(Scenario scenario) {
        return all.stream()
                .filter(contender -> switch (contender.name()) {
                    case Columns.FLUSHING_KAFKA, Columns.CEILING -> false;
                    case Columns.KAFKA -> scenario.group() != Scenario.Group.SLOW_SYNC;
                    default -> true;
                })
                .toList();
    }

    List<Contender> references(Scenario scenario) {
        return all.stream()
                .filter(contender -> switch (contender.name()) {
                    case Columns.FLUSHING_KAFKA -> WITH_FLUSHING_KAFKA.contains(scenario.name());
                    case Columns.CEILING -> hasCeiling(scenario);
                    default -> false;
                })
                .toList();
    }
}
