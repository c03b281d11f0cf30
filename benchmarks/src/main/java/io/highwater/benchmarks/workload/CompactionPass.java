package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.cluster.Patience;
import io.highwater.benchmarks.cluster.RoundTopic;
import io.highwater.benchmarks.records.Keys;
import io.highwater.benchmarks.report.Figures;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;

/** Compaction is switched on for a topic that is already written, so that every system has the same work to do. */
record CompactionPass(int partitions, long backlogRecords) implements Workload {
    private static final Duration GLANCE = Duration.ofMillis(25);

    /** Clients cannot see where the last closed segment ends, so the pass counts as over once nothing more goes. */
    private static final double QUIET_MILLIS = 1000;

    @Override
    public boolean canRun(boolean ownCluster, int replicationFactor) {
        return ownCluster;
    }

    @Override
    public Figures run(Contender contender, Round round) {
        RoundTopic topic = contender.createTopic(
                partitions, Map.of(TopicConfig.SEGMENT_BYTES_CONFIG, Integer.toString(Cleaning.SEGMENT_BYTES)));
        Keys keys = Cleaning.keysFor(partitions);
        try (Writer writer = new Writer(topic, round.payloads(), Writer.LARGE_BATCHES, keys, Writer.Place.ALONE);
                Reader watcher = new Reader(topic)) {
            writer.writeBacklog(backlogRecords, writer::sendInTurn);
            // The segments that are being written stay, and so does each key's last record before them.
            long mustGo = backlogRecords - keys.count() - (long) partitions * Cleaning.SEGMENT_RECORDS;
            Progress progress = new Progress();
            Settings.set(
                    contender,
                    List.of(new ConfigResource(ConfigResource.Type.TOPIC, topic.name())),
                    Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT));
            Patience.until(
                    "compaction", GLANCE, () -> progress.restsAt(watcher.removed()) && progress.removed >= mustGo);
            if (round.reported()) {
                writer.verifyNewest(keys.count());
            }
            return new Figures().with("compacted after, s", progress.lastChangeMillis / 1000);
        }
    }

    private static final class Progress {
        private final Stopwatch watch = Stopwatch.start();
        private long removed;
        private double lastChangeMillis;

        boolean restsAt(long removedNow) {
            if (removedNow != removed) {
                removed = removedNow;
                lastChangeMillis = watch.millis();
            }
            return watch.millis() - lastChangeMillis >= QUIET_MILLIS;
        }
    }
}
