package io.highwater.benchmarks;

import io.highwater.benchmarks.report.Figures;
import io.highwater.benchmarks.report.Rounds;
import io.highwater.benchmarks.workload.Scenario;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The order of rounds: the systems take turns, first until all are warm, and then for the record. */
final class Schedule<S> {
    private static final int EXTRA_WARM_UP_ROUNDS = 4;

    private final List<S> systems;
    private final Duration warmUp;
    private final Runner<S> runner;
    private final Consumer<String> warnings;
    private boolean warm;

    interface Runner<S> {
        Figures run(S system, Scenario scenario, boolean reported);
    }

    /** @param warmUp each system's full load before the first figure counts; zero leaves out all warming */
    Schedule(List<S> systems, Duration warmUp, Runner<S> runner, Consumer<String> warnings) {
        this.systems = systems;
        this.warmUp = warmUp;
        this.runner = runner;
        this.warnings = warnings;
    }

    /** Each system's reported rounds, in the order of the systems. */
    List<Rounds> run(Scenario scenario, Scenario fullLoad) {
        if (!warmUp.isZero()) {
            warmFor(scenario, fullLoad);
        }
        List<Rounds> results = newRounds();
        for (int round = 0; round < scenario.rounds(); round++) {
            takeTurns(scenario, true, results);
        }
        return results;
    }

    private void warmFor(Scenario scenario, Scenario fullLoad) {
        if (scenario.group().measuresSpeed()) {
            if (!warm && !scenario.group().runsAtFullSpeed()) {
                warmBrokers(fullLoad);
            }
            warmBrokers(scenario);
            return;
        }
        switch (scenario.workload().warmUp()) {
            case NONE -> {}
            case ONE_ROUND -> takeTurns(scenario, false, newRounds());
            case FULL_TIME -> {
                for (long round = 0; round < roundsToFillWarmUp(scenario); round++) {
                    takeTurns(scenario, false, newRounds());
                }
            }
            case UNTIL_LEVEL -> levelOff(scenario, roundsToFillWarmUp(scenario));
        }
    }

    private void warmBrokers(Scenario scenario) {
        levelOff(scenario, warm ? 0 : roundsToFillWarmUp(scenario));
        warm = true;
    }

    private long roundsToFillWarmUp(Scenario scenario) {
        return (long) Math.ceil((double) warmUp.toMillis() / scenario.duration().toMillis());
    }

    private void levelOff(Scenario scenario, long least) {
        List<Rounds> results = newRounds();
        for (long round = 1; round <= least + EXTRA_WARM_UP_ROUNDS; round++) {
            takeTurns(scenario, false, results);
            if (round >= least && results.stream().allMatch(Rounds::levelledOff)) {
                return;
            }
        }
        warnings.accept(scenario.name() + " was still getting faster when its warm-up ended.");
    }

    private void takeTurns(Scenario scenario, boolean reported, List<Rounds> results) {
        for (int i = 0; i < systems.size(); i++) {
            results.get(i).add(runner.run(systems.get(i), scenario, reported));
        }
    }

    private List<Rounds> newRounds() {
        return Stream.generate(Rounds::new).limit(systems.size()).toList();
    }
}
