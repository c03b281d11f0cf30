package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.Commands;
import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.cluster.Footprint;
import io.highwater.benchmarks.cluster.Patience;
import io.highwater.benchmarks.cluster.RoundTopic;
import io.highwater.benchmarks.report.Figures;
import io.highwater.benchmarks.report.Metric;
import java.time.Duration;
import java.util.Map;

/** What all of a system's processes use while nobody writes or reads. All rounds share one topic. */
record Idle(int partitions) implements Workload {

    @Override
    public Figures run(Contender contender, Round round) {
        contender.standingTopic(() -> prepare(contender, round));
        Footprint footprint = contender.footprint().orElseThrow();
        Duration before = footprint.cpuTimeOfAll();
        long startNanos = System.nanoTime();
        Patience.pause(round.duration());
        Duration used = footprint.cpuTimeOfAll().minus(before);
        return new Figures().with(Metric.IDLE_CPU, 100.0 * used.toNanos() / (System.nanoTime() - startNanos));
    }

    @Override
    public boolean canRun(boolean ownCluster, int replicationFactor) {
        return ownCluster;
    }

    private RoundTopic prepare(Contender contender, Round round) {
        RoundTopic topic = contender.createTopic(partitions);
        // A new writer puts a record in each partition.
        try (Writer writer = new Writer(topic, round.payloads(), Map.of())) {
            writer.verify();
        }
        Commands.syncDisks();
        // Checkpoints, and the compiling of the code that made the partitions, are no part of being idle.
        Patience.pause(round.duration());
        return topic;
    }
}
