package io.highwater.benchmarks.workload;

import static org.apache.kafka.clients.producer.ProducerConfig.ACKS_CONFIG;
import static org.apache.kafka.clients.producer.ProducerConfig.BUFFER_MEMORY_CONFIG;

import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The group {@code wide}: each changes one thing about the usual load. They are many, so their rounds are short. */
final class WideScenarios {
    private static final int PARTITIONS = 6;
    private static final Produce DEFAULTS = new Produce(PARTITIONS, Map.of());
    private static final Produce LARGE = new Produce(PARTITIONS, Writer.LARGE_BATCHES);

    private WideScenarios() {}

    static List<Scenario> all() {
        return List.of(
                of("records-10b", DEFAULTS.withSize(10)),
                of("records-10kb", DEFAULTS.withSize(10_000)),
                of("records-900kb", DEFAULTS.withSize(900_000)),
                of("codec-gzip", LARGE.withCodec("gzip")),
                of("codec-snappy", LARGE.withCodec("snappy")),
                of("codec-lz4", LARGE.withCodec("lz4")),
                of("codec-zstd", LARGE.withCodec("zstd")),
                of("keyed", DEFAULTS.keyedOver(PARTITIONS)),
                of("partitions-1", DEFAULTS.keyedOver(1)),
                of("partitions-300", DEFAULTS.keyedOver(300)),
                // The default buffer has no room for an open batch to each partition.
                of("partitions-3000", DEFAULTS.keyedOver(3000).with(BUFFER_MEMORY_CONFIG, 64L << 20)),
                of("producers-16", DEFAULTS.withProducers(16)),
                of("producers-200", DEFAULTS.withProducers(200)),
                of("consumers-16", new Consume(16, 400_000, 16, false)),
                of("consumers-200", new Consume(50, 250_000, 200, false)),
                of("acks-0", DEFAULTS.with(ACKS_CONFIG, "0")),
                of("acks-1", DEFAULTS.with(ACKS_CONFIG, "1")),
                of("acks-1-latency", new FixedRate(PARTITIONS, 1_000, Map.of(ACKS_CONFIG, "1"))),
                of("drain", new Drain(PARTITIONS, 400_000)),
                of("retention", Cleaning.byRetention(PARTITIONS)),
                of("compaction-writes", Cleaning.byCompaction(PARTITIONS)),
                of("compaction-pass", new CompactionPass(PARTITIONS, 300_000)),
                of("catch-up", new CatchUp(PARTITIONS, 400_000)),
                of("topics", new TopicChurn(10, PARTITIONS)),
                of("time-lookups", new TimeLookups(PARTITIONS, 100_000)));
    }

    private static Scenario of(String name, Workload workload) {
        return new Scenario(name, Scenario.Group.WIDE, workload, 3, Duration.ofSeconds(2));
    }
}
