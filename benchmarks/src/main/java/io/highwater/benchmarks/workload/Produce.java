package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.Commands;
import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.cluster.RoundTopic;
import io.highwater.benchmarks.records.Keys;
import io.highwater.benchmarks.records.Payloads;
import io.highwater.benchmarks.report.Figures;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.producer.ProducerConfig;

/** Producers at full speed, timed until the last record is acknowledged, or with acks=0 until it can be read. */
record Produce(
        int partitions, Map<String, Object> producerSettings, UnaryOperator<Payloads> values, Keys keys, int producers)
        implements Workload {
    /** A wider topic takes longer to create and delete than its round does, so it serves for several. */
    private static final int MAX_PARTITIONS_OF_A_NEW_TOPIC = 300;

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
        Round own = round.with(values.apply(round.payloads()));
        if (partitions <= MAX_PARTITIONS_OF_A_NEW_TOPIC) {
            return fill(contender.createTopic(partitions), own, true);
        }
        RoundTopic topic = contender.standingTopic(() -> contender.createTopic(partitions));
        Figures figures;
        long earlierRecords;
        try (Reader before = new Reader(topic)) {
            earlierRecords = before.backlog();
            figures = fill(topic, own, true, Optional.of(before));
        }
        // What this round leaves unwritten must not fall into the next, which belongs to the other system.
        contender.local().ifPresent(cluster -> Commands.syncDisks());
        if (earlierRecords > own.maxRecords() / 2) {
            contender.dropStandingTopic();
        }
        return figures;
    }

    /** Beside other loads, whose writes to the disk cannot be told from its own. */
    Figures fill(RoundTopic topic, Round round) {
        return fill(topic, round, false);
    }

    private Figures fill(RoundTopic topic, Round round, boolean alone) {
        if (acks().equals("all")) {
            return fill(topic, round, alone, Optional.empty());
        }
        // It also waits for the leaders: with acks=0, nothing is sent again that came too early.
        try (Reader before = new Reader(topic)) {
            return fill(topic, round, alone, Optional.of(before));
        }
    }

    /** @param before made before the writes; needless if the topic is new and an acknowledged record is readable */
    private Figures fill(RoundTopic topic, Round round, boolean alone, Optional<Reader> before) {
        try (Writers writers = new Writers(topic, round.payloads(), producerSettings, keys, producers)) {
            Runnable awaitReadable = () -> before.ifPresent(one -> one.awaitReadable(one.backlog() + writers.sent()));
            long untimed = writers.sent();
            awaitReadable.run();
            Meter meter = new Meter(topic.contender());
            writers.writeFor(round.duration(), round.maxRecords());
            if (acks().equals("0")) {
                awaitReadable.run();
            }
            Figures figures = meter.stop(round.bytesOf(writers.sent() - untimed));
            awaitReadable.run();
            if (round.reported()) {
                try (Reader reader = new Reader(topic)) {
                    before.ifPresent(reader::skipBacklogOf);
                    writers.verify(reader);
                }
                if (alone) {
                    meter.addDiskWrites(figures);
                }
            }
            return figures;
        }
    }

    private Object acks() {
        return producerSettings.getOrDefault(ProducerConfig.ACKS_CONFIG, "all");
    }
}
