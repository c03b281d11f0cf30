package io.highwater.benchmarks;

import io.highwater.benchmarks.report.Figures;
import io.highwater.benchmarks.report.Rounds;
import io.highwater.benchmarks.workload.Scenario;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The order of rounds: the systems take turns, first until all are warm, and then for the record. */
final class Schedule<S> {
    private static final int EXTRA_WARM_UP_ROUNDS = 4;

    private final Duration warmUp;
    private final Runner<S> runner;
    private final Consumer<String> warnings;
    private final Set<S> warm = new HashSet<>();

    interface Runner<S> {
        Figures run(S system, Scenario scenario, boolean reported);
    }

    /** @param warmUp each system's full load before the first figure counts; zero leaves out all warming */
    Schedule(Duration warmUp, Runner<S> runner, Consumer<String> warnings) {
        this.warmUp = warmUp;
        this.runner = runner;
        this.warnings = warnings;
    }

    /**
     * Each system's reported rounds, and then each reference's.
     *
     * @param references they follow the systems in each round. One unreported round warms them, because they are either
     *     a system that is warm by then, or next to no code
     */
    Map<S, Rounds> run(List<S> systems, List<S> references, Scenario scenario, Scenario fullLoad) {
        if (!warmUp.isZero()) {
            warmFor(systems, scenario, fullLoad);
            takeTurns(scenario, false, newRounds(references));
        }
        Map<S, Rounds> results =
                newRounds(Stream.concat(systems.stream(), references.stream()).toList());
        for (int round = 0; round < scenario.rounds(); round++) {
            takeTurns(scenario, true, results);
        }
        return results;
    }

    private void warmFor(List<S> systems, Scenario scenario, Scenario fullLoad) {
        if (scenario.group().measuresSpeed()) {
            if (!warm.containsAll(systems) && !scenario.group().runsAtFullSpeed()) {
                warmBrokers(systems, fullLoad);
            }
            warmBrokers(systems, scenario);
            return;
        }
        switch (scenario.workload().warmUp()) {
            case NONE -> {}
            case ONE_ROUND -> takeTurns(scenario, false, newRounds(systems));
            case BROKERS -> {
                if (!warm.containsAll(systems)) {
                    warmBrokers(systems, fullLoad);
                }
            }
            case FULL_TIME -> {
                for (long round = 0; round < roundsToFillWarmUp(scenario); round++) {
                    takeTurns(scenario, false, newRounds(systems));
                }
            }
            case UNTIL_LEVEL -> levelOff(systems, scenario, roundsToFillWarmUp(scenario));
        }
    }

    private void warmBrokers(List<S> systems, Scenario scenario) {
        levelOff(systems, scenario, warm.containsAll(systems) ? 0 : roundsToFillWarmUp(scenario));
        warm.addAll(systems);
    }

    private long roundsToFillWarmUp(Scenario scenario) {
        return (long) Math.ceil((double) warmUp.toMillis() / scenario.duration().toMillis());
    }

    private void levelOff(List<S> systems, Scenario scenario, long least) {
        Map<S, Rounds> results = newRounds(systems);
        for (long round = 1; round <= least + EXTRA_WARM_UP_ROUNDS; round++) {
            takeTurns(scenario, false, results);
            if (round >= least && results.values().stream().allMatch(Rounds::levelledOff)) {
                return;
            }
        }
        warnings.accept(scenario.name() + " was still getting faster when its warm-up ended.");
    }

    private void takeTurns(Scenario scenario, boolean reported, Map<S, Rounds> results) {
        results.forEach((system, rounds) -> rounds.add(runner.run(system, scenario, reported)));
    }

    private Map<S, Rounds> newRounds(List<S> systems) {
        Map<S, Rounds> results = new LinkedHashMap<>();
        systems.forEach(system -> results.put(system, new Rounds()));
        return results;
    }
}
