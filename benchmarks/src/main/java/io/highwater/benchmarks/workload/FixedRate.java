package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.cluster.Patience;
import io.highwater.benchmarks.cluster.RoundTopic;
import io.highwater.benchmarks.records.Payloads;
import io.highwater.benchmarks.report.Figures;
import io.highwater.benchmarks.report.Metric;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.producer.ProducerConfig;

/** A producer at a steady rate and a consumer that follows it: the time to the acknowledgement, and to the reader. */
record FixedRate(int partitions, int recordsPerSecond, Map<String, Object> producerSettings) implements Workload {

    FixedRate(int partitions, int recordsPerSecond) {
        this(partitions, recordsPerSecond, Map.of());
    }

    @Override
    public Figures run(Contender contender, Round round) {
        RoundTopic topic = contender.createTopic(partitions);
        Map<String, Object> settings = new HashMap<>(producerSettings);
        // The client's default of 5 ms would hide most of what the brokers add.
        settings.put(ProducerConfig.LINGER_MS_CONFIG, 0);
        try (Writer writer = new Writer(topic, round.payloads(), settings)) {
            Figures figures = measure(topic, writer, round.duration());
            if (round.reported()) {
                writer.verify();
            }
            return figures;
        }
    }

    private Figures measure(RoundTopic topic, Writer writer, Duration duration) {
        // The first second is not counted: fetch sessions and the client's buffers are still being set up.
        long leadIn = recordsPerSecond;
        long records = leadIn + Math.max(1, recordsPerSecond * duration.toMillis() / 1000);
        long first = writer.sent();
        Reader reader = new Reader(topic);
        reader.read(first, record -> {});

        Timetable timetable = new Timetable(System.nanoTime(), recordsPerSecond);
        Latencies acks = new Latencies(timetable, leadIn);
        Latencies reads = new Latencies(timetable, leadIn);
        CompletableFuture<Void> reading = CompletableFuture.runAsync(() -> {
            try (reader) {
                reader.read(
                        records,
                        record -> reads.arrived(Payloads.sequenceOf(record.value()) - first, System.nanoTime()));
            }
        });
        for (long next = 0; next < records; next++) {
            long index = next;
            timetable.awaitTurn(index);
            writer.sendInTurn(partition -> acks.arrived(index, System.nanoTime()));
        }
        writer.flush();
        Patience.get("the consumer", reading);
        return new Figures()
                .with(Metric.ACK_P50, acks.percentileMillis(50))
                .with(Metric.ACK_P99, acks.percentileMillis(99))
                .with(Metric.END_TO_END_P50, reads.percentileMillis(50))
                .with(Metric.END_TO_END_P99, reads.percentileMillis(99));
    }
}
