package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.cluster.RoundTopic;
import io.highwater.benchmarks.records.Keys;
import io.highwater.benchmarks.records.Payloads;
import io.highwater.benchmarks.report.Figures;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.producer.ProducerConfig;

/** Producers at full speed, timed until the last record is acknowledged, or with acks=0 until it can be read. */
record Produce(
        int partitions, Map<String, Object> producerSettings, UnaryOperator<Payloads> values, Keys keys, int producers)
        implements Workload {
    /** Unreported rounds warm the same code with these, and save the time that thousands take to create. */
    private static final int MAX_WARM_UP_PARTITIONS = 300;

    /** For all producers together, so that they fit the client's heap. */
    private static final long SHARED_BUFFER_BYTES = 64 << 20;

    Produce(int partitions, Map<String, Object> producerSettings) {
        this(partitions, producerSettings, UnaryOperator.identity(), Keys.NONE, 1);
    }

    Produce withSize(int sizeBytes) {
        return new Produce(partitions, producerSettings, usual -> usual.withSize(sizeBytes), keys, producers);
    }

    /** With values that compress. */
    Produce withCodec(String codec) {
        return new Produce(partitions, producerSettings, Payloads::compressible, keys, producers)
                .with(ProducerConfig.COMPRESSION_TYPE_CONFIG, codec);
    }

    Produce keyedOver(int partitionCount) {
        return new Produce(partitionCount, producerSettings, values, Keys.UNIQUE, producers);
    }

    Produce withProducers(int count) {
        return new Produce(partitions, producerSettings, values, keys, count)
                .with(ProducerConfig.BUFFER_MEMORY_CONFIG, SHARED_BUFFER_BYTES / count);
    }

    Produce with(String setting, Object value) {
        Map<String, Object> settings = new HashMap<>(producerSettings);
        settings.put(setting, value);
        return new Produce(partitions, Map.copyOf(settings), values, keys, producers);
    }

    @Override
    public Figures run(Contender contender, Round round) {
        return fill(
                contender.createTopic(round.reported() ? partitions : Math.min(partitions, MAX_WARM_UP_PARTITIONS)),
                round.with(values.apply(round.payloads())));
    }

    Figures fill(RoundTopic topic, Round round) {
        Object acks = producerSettings.getOrDefault(ProducerConfig.ACKS_CONFIG, "all");
        if (acks.equals("all")) {
            return fill(topic, round, sent -> {}, sent -> {});
        }
        // It comes first because it waits for the leaders, and with acks=0 nothing is sent again that came too early.
        try (Reader watcher = new Reader(topic)) {
            return fill(topic, round, acks.equals("0") ? watcher::awaitReadable : sent -> {}, watcher::awaitReadable);
        }
    }

    private Figures fill(RoundTopic topic, Round round, LongConsumer timedWait, LongConsumer untimedWait) {
        try (Writers writers = new Writers(topic, round.payloads(), producerSettings, keys, producers)) {
            long untimed = writers.sent();
            untimedWait.accept(untimed);
            Meter meter = new Meter(topic.contender());
            writers.writeFor(round.duration(), round.maxRecords());
            timedWait.accept(writers.sent());
            Figures figures = meter.stop(round.bytesOf(writers.sent() - untimed));
            untimedWait.accept(writers.sent());
            if (round.reported()) {
                writers.verify();
            }
            return figures;
        }
    }
}
