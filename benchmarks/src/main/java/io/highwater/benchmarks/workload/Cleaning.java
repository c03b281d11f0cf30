package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.BenchmarkFailure;
import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.cluster.RoundTopic;
import io.highwater.benchmarks.records.Keys;
import io.highwater.benchmarks.records.Payloads;
import io.highwater.benchmarks.report.Figures;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.common.config.TopicConfig;

/**
 * A producer at full speed, while retention or compaction removes its older records. The round goes on until some
 * have been seen to go.
 *
 * @param keptRecords how many of the newest records must stay
 */
record Cleaning(int partitions, Map<String, String> topicSettings, Keys keys, long keptRecords) implements Workload {
    static final int SEGMENT_BYTES = 16 << 20;

    /** No segment holds more. */
    static final int SEGMENT_RECORDS = SEGMENT_BYTES / Payloads.SIZE_BYTES;

    static final int KEYS_PER_PARTITION = 5_000;

    private static final Duration EXTENSION = Duration.ofMillis(250);
    private static final int MAX_EXTENSIONS = 40;

    static Cleaning byRetention(int partitions) {
        String size = Integer.toString(SEGMENT_BYTES);
        return new Cleaning(
                partitions,
                Map.of(TopicConfig.SEGMENT_BYTES_CONFIG, size, TopicConfig.RETENTION_BYTES_CONFIG, size),
                Keys.NONE,
                // The limit counts the headers of records and batches too.
                partitions * (SEGMENT_RECORDS * 9L / 10));
    }

    static Cleaning byCompaction(int partitions) {
        Keys keys = keysFor(partitions);
        return new Cleaning(
                partitions,
                Map.of(
                        TopicConfig.SEGMENT_BYTES_CONFIG,
                        Integer.toString(SEGMENT_BYTES),
                        TopicConfig.CLEANUP_POLICY_CONFIG,
                        TopicConfig.CLEANUP_POLICY_COMPACT),
                keys,
                keys.count());
    }

    /** A multiple of the partitions, so that each key stays in one when they are taken in turn. */
    static Keys keysFor(int partitions) {
        return new Keys((long) partitions * KEYS_PER_PARTITION);
    }

    @Override
    public boolean canRun(boolean ownCluster, int replicationFactor) {
        return ownCluster;
    }

    @Override
    public Figures run(Contender contender, Round round) {
        RoundTopic topic = contender.createTopic(partitions, topicSettings);
        try (Writer writer = new Writer(topic, round.payloads(), Writer.LARGE_BATCHES, keys, Writer.Place.ALONE);
                Reader watcher = new Reader(topic)) {
            writer.writeBacklog((long) partitions * SEGMENT_RECORDS, writer::sendInTurn);
            long untimed = writer.sent();
            long removedBefore = watcher.removed();
            Meter meter = new Meter(contender);
            writer.sendUntil(System.nanoTime() + round.duration().toNanos(), round.maxRecords(), writer::sendInTurn);
            for (int extensions = 0; watcher.removed() <= removedBefore; extensions++) {
                if (extensions == MAX_EXTENSIONS) {
                    throw new BenchmarkFailure("No old record was removed during the writes");
                }
                writer.sendUntil(System.nanoTime() + EXTENSION.toNanos(), Long.MAX_VALUE, writer::sendInTurn);
            }
            writer.flush();
            Figures figures = meter.stop(round.bytesOf(writer.sent() - untimed));
            if (round.reported()) {
                writer.verifyNewest(keptRecords);
            }
            return figures;
        }
    }
}
