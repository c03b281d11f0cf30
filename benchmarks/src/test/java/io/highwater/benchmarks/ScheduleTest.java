package io.highwater.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.benchmarks.report.Figures;
import io.highwater.benchmarks.report.Metric;
import io.highwater.benchmarks.workload.Scenario;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;

class ScheduleTest {
    private final List<String> log = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private final Map<String, Deque<Integer>> speeds = Map.of("A", new ArrayDeque<>(), "B", new ArrayDeque<>());

    @Test
    void systemsTakeTurns() {
        run(schedule(0), "consume-live", 2);
        assertThat(log).containsExactly("A consume-live", "B consume-live", "A consume-live", "B consume-live");
    }

    @Test
    void warmUpLastsItsLeastTimeThoughNothingImproves() {
        run(schedule(25), "produce-large", 1);
        assertThat(log).filteredOn("B warms produce-large"::equals).hasSize(3);
    }

    @Test
    void bothKeepWarmingWhileEitherImproves() {
        speeds.get("B").addAll(List.of(30, 50, 80, 100));
        run(schedule(20), "produce-large", 1);

        assertThat(log).filteredOn("A warms produce-large"::equals).hasSize(5);
        assertThat(log).endsWith("B warms produce-large", "A produce-large", "B produce-large");
        assertThat(warnings).isEmpty();
    }

    @Test
    void saysSoWhenASystemNeverLevelsOff() {
        speeds.get("A").addAll(List.of(1, 2, 4, 8, 16, 32, 64));
        run(schedule(20), "produce-large", 1);
        assertThat(warnings).containsExactly("produce-large was still getting faster when its warm-up ended.");
    }

    @Test
    void aLightWorkloadIsPrecededByFullLoadOnlyOnce() {
        Schedule<String> schedule = schedule(30);
        run(schedule, "latency-10k", 1);
        run(schedule, "latency-1k", 1);

        assertThat(log).startsWith("A warms produce-defaults");
        assertThat(log).filteredOn("A warms produce-defaults"::equals).hasSize(3);
        assertThat(log).filteredOn("A warms latency-1k"::equals).hasSize(2);
    }

    @Test
    void restAndMovesHaveTheirOwnWarmUpThoughTheBrokersAreWarm() {
        Schedule<String> schedule = schedule(30);
        run(schedule, "produce-large", 1);
        speeds.get("A").addAll(List.of(10, 20, 40, 80, 81));
        run(schedule, "rest-records", 1);
        run(schedule, "move", 1);
        assertThat(log).filteredOn("A warms rest-records"::equals).hasSize(5);
        assertThat(log).filteredOn("A warms move"::equals).hasSize(3);
    }

    @Test
    void aReferenceHasOneUnreportedRoundAndThenFollowsTheSystems() {
        run(schedule(30), "produce-large", 2, List.of("A"), List.of("B"));

        assertThat(log).filteredOn("B warms produce-large"::equals).hasSize(1);
        assertThat(log).endsWith("A produce-large", "B produce-large", "A produce-large", "B produce-large");
    }

    @Test
    void slowSyncsNeedWarmBrokersButWarmOnlyTheSystemThatRunsThem() {
        Schedule<String> schedule = schedule(30);
        run(schedule, "produce-slow-sync", 1, List.of("A"), List.of());
        run(schedule, "produce-slow-sync", 1, List.of("A"), List.of());
        assertThat(log).filteredOn("A warms produce-defaults"::equals).hasSize(3);

        run(schedule, "latency-1k", 1);
        assertThat(log).filteredOn("B warms produce-defaults"::equals).hasSize(3);
    }

    private Schedule<String> schedule(int warmUpSeconds) {
        return new Schedule<>(Duration.ofSeconds(warmUpSeconds), this::round, warnings::add);
    }

    private Figures round(String system, Scenario scenario, boolean reported) {
        log.add(system + (reported ? " " : " warms ") + scenario.name());
        return new Figures()
                .with(
                        Metric.THROUGHPUT,
                        Objects.requireNonNullElse(speeds.get(system).poll(), 100));
    }

    private static void run(Schedule<String> schedule, String name, int rounds) {
        run(schedule, name, rounds, List.of("A", "B"), List.of());
    }

    private static void run(
            Schedule<String> schedule, String name, int rounds, List<String> systems, List<String> references) {
        Duration tenSeconds = Duration.ofSeconds(10);
        Scenario scenario = Scenario.select(List.of(name)).get(0);
        schedule.run(
                systems,
                references,
                scenario.withRounds(rounds).withDuration(tenSeconds),
                Scenario.FULL_LOAD.withDuration(tenSeconds));
    }
}
