package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.records.Payloads;
import io.highwater.benchmarks.report.Figures;
import io.highwater.testkit.ClusterOptions;
import java.time.Duration;

/** A kind of load, run one round at a time. */
public interface Workload {

    /** Creates a topic and loads it. The caller deletes the topic. */
    Figures run(Contender contender, Round round);

    /** For a workload that runs code which the brokers' common warm-up does not reach. */
    default WarmUp warmUp() {
        return WarmUp.NONE;
    }

    /** How many unreported rounds come first. */
    enum WarmUp {
        NONE,
        ONE_ROUND,
        /** The brokers' common warm-up, unless they have had it. */
        BROKERS,
        /** As many as fill the time of the warm-up. */
        FULL_TIME,
        /** Those, and more while it gets faster. */
        UNTIL_LEVEL
    }

    /** @param ownCluster whether the benchmark started the cluster, and so has its files and chose its settings */
    default boolean canRun(boolean ownCluster, int replicationFactor) {
        return true;
    }

    /** The cluster that it needs. A workload that changes anything runs alone. */
    default ClusterOptions cluster(ClusterOptions usual) {
        return usual;
    }

    /**
     * @param duration the length of the timed part
     * @param maxBytes ends a round at full speed early, so that disk use stays bounded
     * @param reported false during warm-up, whose records need not be read back
     */
    record Round(Duration duration, long maxBytes, Payloads payloads, boolean reported) {
        /** Keeps record numbers within what the verifier can track. */
        private static final long MAX_RECORDS = 1_000_000_000;

        long maxRecords() {
            return Math.min(MAX_RECORDS, maxBytes / payloads.sizeBytes());
        }

        long bytesOf(long records) {
            return records * payloads.sizeBytes();
        }

        Round with(Payloads others) {
            return new Round(duration, maxBytes, others, reported);
        }
    }
}
