package io.highwater.benchmarks.workload;

import com.sun.management.OperatingSystemMXBean;
import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.cluster.HighwaterCluster;
import io.highwater.benchmarks.report.Figures;
import io.highwater.benchmarks.report.Metric;
import java.lang.management.ManagementFactory;
import java.time.Duration;

/** Full load without a fault, under which no ISR should change and no leader be elected. */
record Soak(Workload load) implements Workload {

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
        // One topic after another, without a rest, because one topic would fill the disk.
        for (long left = round.duration().toNanos(); left > 0; left = end - System.nanoTime()) {
            load.run(contender, new Round(Duration.ofNanos(left), round.maxRecords(), round.payloads(), true));
            contender.deleteTopics();
        }
        return new Figures()
                .with(Metric.ISR_CHANGES, cluster.isrChanges() - isrChanges)
                .with(Metric.ELECTIONS, cluster.elections() - elections)
                .with(Metric.BUSY, 100 * machine.getCpuLoad());
    }
}
