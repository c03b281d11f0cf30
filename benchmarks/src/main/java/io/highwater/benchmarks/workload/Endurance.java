package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.BenchmarkFailure;
import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.cluster.Footprint;
import io.highwater.benchmarks.cluster.HighwaterCluster;
import io.highwater.benchmarks.cluster.LiveHeap;
import io.highwater.benchmarks.cluster.Patience;
import io.highwater.benchmarks.cluster.Vitals;
import io.highwater.benchmarks.endurance.MixedLoad;
import io.highwater.benchmarks.endurance.Trend;
import io.highwater.benchmarks.report.Figures;
import io.highwater.benchmarks.report.Metric;
import io.highwater.testkit.ClusterOptions;
import io.highwater.testkit.NodeProcess;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Mixed load in which everything comes and goes. It fails if a service holds more late in the run than early. */
final class Endurance implements Workload {
    private static final int SAMPLES = 60;
    private static final Duration LEAST_PAUSE = Duration.ofSeconds(2);
    /** A longer step means that the run was suspended, and that time does not count. */
    private static final Duration LONGEST_STEP = Duration.ofSeconds(40);

    @Override
    public ClusterOptions cluster(ClusterOptions usual) {
        return MixedLoad.forgetful(usual).jvmOption(LiveHeap.EXACT);
    }

    @Override
    public Figures run(Contender contender, Round round) {
        HighwaterCluster cluster = (HighwaterCluster) contender.local().orElseThrow();
        Map<NodeProcess, Trend> trends = new LinkedHashMap<>();
        cluster.nodes().forEach(node -> trends.put(node, new Trend(node.toString())));
        Figures figures = new Figures();
        Duration cpuBefore = cpuTime(cluster);
        try (MixedLoad load = new MixedLoad(contender, cluster, round.payloads(), Endurance::log)) {
            watch(cluster, load, trends, round.duration());
            figures.with(
                    "cores busy, clients included",
                    (double) cpuTime(cluster).minus(cpuBefore).toMillis()
                            / round.duration().toMillis());
            figures.with(Metric.ELECTIONS, cluster.elections());
            for (Trend trend : trends.values()) {
                trend.report(figures);
                log(trend.heapGrowth());
            }
            load.finish(figures);
        }
        List<String> leaks = trends.values().stream()
                .flatMap(trend -> trend.leaks().stream())
                .toList();
        if (!leaks.isEmpty()) {
            log(figures.toString());
            throw new BenchmarkFailure(String.join("; ", leaks));
        }
        return figures;
    }

    /** The services take turns, so that their collections do not coincide. */
    private static void watch(
            HighwaterCluster cluster, MixedLoad load, Map<NodeProcess, Trend> trends, Duration length) {
        List<Map.Entry<NodeProcess, Trend>> turns = List.copyOf(trends.entrySet());
        Duration pause = Collections.max(List.of(LEAST_PAUSE, length.dividedBy((long) SAMPLES * turns.size())));
        long ranNanos = 0;
        for (int turn = 0; ranNanos < length.toNanos(); turn++) {
            long startNanos = System.nanoTime();
            Patience.pause(pause);
            load.requireSound();
            Map.Entry<NodeProcess, Trend> next = turns.get(turn % turns.size());
            try {
                log(next.getValue().add((double) ranNanos / length.toNanos(), Vitals.of(cluster, next.getKey())));
            } catch (BenchmarkFailure failure) {
                log(next.getKey() + " gave no sample: " + failure.getMessage());
            }
            ranNanos += Math.min(System.nanoTime() - startNanos, LONGEST_STEP.toNanos());
        }
    }

    private static Duration cpuTime(HighwaterCluster cluster) {
        return Stream.concat(
                        Stream.of(ProcessHandle.current()),
                        cluster.nodes().stream().flatMap(node -> ProcessHandle.of(node.pid()).stream()))
                .map(Footprint::cpuTime)
                .reduce(Duration.ZERO, Duration::plus);
    }

    private static void log(String line) {
        System.err.println(Instant.now().truncatedTo(ChronoUnit.SECONDS) + " " + line);
    }
}
