package io.highwater.benchmarks.workload;

import com.sun.management.OperatingSystemMXBean;
import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.cluster.HighwaterCluster;
import io.highwater.benchmarks.cluster.RoundTopic;
import io.highwater.benchmarks.report.Figures;
import io.highwater.benchmarks.report.Metric;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Full load without a fault, under which no ISR should change and no leader be elected. Several loads run at once,
 * and some compress, so that the processors have work even while the others wait for the disk.
 */
record Soak(List<Produce> loads) implements Workload {

    @Override
    public Figures run(Contender contender, Round round) {
        // Kafka's counters are behind JMX, which its default settings leave closed.
        HighwaterCluster cluster = (HighwaterCluster) contender.local().orElseThrow();
        double isrChanges = cluster.isrChanges();
        double elections = cluster.elections();
        OperatingSystemMXBean machine = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        // Each reading covers the time since the one before.
        machine.getCpuLoad();
        long end = System.nanoTime() + round.duration().toNanos();
        Round share = new Round(round.duration(), round.maxBytes() / loads.size(), round.payloads(), true);
        CompletableFuture.allOf(loads.stream()
                        .map(load -> Threads.start(() -> repeat(load, contender, share, end)))
                        .toArray(CompletableFuture[]::new))
                .join();
        return new Figures()
                .with(Metric.ISR_CHANGES, cluster.isrChanges() - isrChanges)
                .with(Metric.ELECTIONS, cluster.elections() - elections)
                .with(Metric.BUSY, 100 * machine.getCpuLoad());
    }

    /** One topic after another, without a rest, because one topic would fill the disk. */
    private static void repeat(Produce load, Contender contender, Round round, long endNanos) {
        for (long left = endNanos - System.nanoTime(); left > 0; left = endNanos - System.nanoTime()) {
            RoundTopic topic = contender.createTopic(load.partitions());
            load.fill(topic, new Round(Duration.ofNanos(left), round.maxBytes(), round.payloads(), true));
            contender.deleteTopic(topic.name());
        }
    }
}
