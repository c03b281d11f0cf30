package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.BenchmarkFailure;
import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.cluster.HighwaterCluster;
import io.highwater.benchmarks.cluster.LiveHeap;
import io.highwater.benchmarks.cluster.Vitals;
import io.highwater.benchmarks.report.Figures;
import io.highwater.testkit.ClusterOptions;
import io.highwater.testkit.NodeProcess;
import io.highwater.testkit.Role;
import java.util.List;
import java.util.Locale;
import java.util.function.ObjDoubleConsumer;
import java.util.function.ToDoubleFunction;

/** Measures one cluster at a usual size, grows it to ten times that, and measures it again. */
final class Size implements Workload {
    private static final int USUAL_TOPICS = 30;
    private static final int FACTOR = 10;
    private static final long DISK_BYTES = 35_000_000_000L;

    @Override
    public ClusterOptions cluster(ClusterOptions usual) {
        return usual.jvmOption(LiveHeap.EXACT);
    }

    @Override
    public Figures run(Contender contender, Round round) {
        HighwaterCluster cluster = (HighwaterCluster) contender.local().orElseThrow();
        if (cluster.dataDirectory(1).toFile().getUsableSpace() < DISK_BYTES) {
            throw new BenchmarkFailure(
                    "size needs " + DISK_BYTES / 1_000_000_000 + " GB of free disk. Choose another --dir.");
        }
        Figures figures = new Figures();
        try (Population population = new Population(contender, cluster, round.payloads())) {
            for (int times : List.of(1, FACTOR)) {
                ObjDoubleConsumer<String> report = (label, value) -> {
                    figures.with(times + "x: " + label, value);
                    System.err.printf(Locale.ROOT, "%dx: %s: %.2f%n", times, label, value);
                };
                long startNanos = System.nanoTime();
                population.growTo(times * USUAL_TOPICS);
                report.accept("filling, s", (System.nanoTime() - startNanos) / 1e9);
                RestWide.awaitHealth(cluster);
                memory(contender, cluster, report);
                new RequestTimes(contender, cluster, population, round.duration(), report).measure();
                new RestartTimes(cluster, population, report).measure();
                population.verify();
            }
        }
        return figures;
    }

    private static void memory(Contender contender, HighwaterCluster cluster, ObjDoubleConsumer<String> report) {
        for (Role role : Role.values()) {
            List<Vitals> all = cluster.nodes().stream()
                    .filter(node -> node.node().role() == role)
                    .map(node -> lowerOfTwo(cluster, node))
                    .toList();
            report.accept(
                    role + ": heap MB", largest(all, vitals -> vitals.heap().bytes() / 1e6));
            report.accept(role + ": direct MB", largest(all, vitals -> vitals.directBytes() / 1e6));
            report.accept(role + ": file handles", largest(all, Vitals::files));
        }
        report.accept("broker: resident MB", contender.footprint().orElseThrow().largestResidentBytes() / 1e6);
    }

    /** The JVM skips a collection while native code holds an array, as it does to compress. */
    private static Vitals lowerOfTwo(HighwaterCluster cluster, NodeProcess node) {
        Vitals first = Vitals.of(cluster, node);
        Vitals second = Vitals.of(cluster, node);
        return first.heap().bytes() < second.heap().bytes() ? first : second;
    }

    private static double largest(List<Vitals> all, ToDoubleFunction<Vitals> amount) {
        return all.stream().mapToDouble(amount).max().orElseThrow();
    }
}
