package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.cluster.HighwaterCluster;
import io.highwater.benchmarks.cluster.SlowSyncs;
import io.highwater.benchmarks.report.Figures;
import io.highwater.benchmarks.report.Metric;
import java.time.Duration;

/** A load as usual, and then again while every sync on every broker takes longer. */
record SlowSync(Workload load, Duration delay) implements Workload {

    @Override
    public Figures run(Contender contender, Round round) {
        SlowSyncs syncs = new SlowSyncs((HighwaterCluster) contender.local().orElseThrow(), delay);
        double usual = contender.inRound(() -> load.run(contender, round)).get(Metric.THROUGHPUT);
        double slowed = syncs.during(() -> load.run(contender, round)).get(Metric.THROUGHPUT);
        return new Figures()
                .with(Metric.THROUGHPUT, usual)
                .with(Metric.SLOWED_THROUGHPUT, slowed)
                .with(Metric.SLOWED_SHARE, slowed / usual);
    }

    @Override
    public boolean canRun(boolean ownCluster, int replicationFactor) {
        return ownCluster;
    }

    @Override
    public WarmUp warmUp() {
        return WarmUp.BROKERS;
    }
}
