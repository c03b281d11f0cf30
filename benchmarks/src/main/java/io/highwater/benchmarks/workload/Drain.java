package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.cluster.Patience;
import io.highwater.benchmarks.cluster.RoundTopic;
import io.highwater.benchmarks.report.Figures;
import io.highwater.benchmarks.report.Measure;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** A consumer reads a backlog, and for as long as that takes a producer writes to the same topic at full speed. */
record Drain(int partitions, long backlogRecords) implements Workload {
    private static final Measure READS = new Measure.Rate("reads, MB/s");
    private static final Measure WRITES = new Measure.Rate("writes, MB/s");

    @Override
    public Figures run(Contender contender, Round round) {
        RoundTopic topic = contender.createTopic(partitions);
        try (Writer writer = new Writer(topic, round.payloads(), Writer.LARGE_BATCHES)) {
            writer.writeBacklog(Math.min(backlogRecords, round.maxRecords() / 2), writer::send);
            Figures figures = measure(topic, writer, round);
            if (round.reported()) {
                writer.verify();
            }
            return figures;
        }
    }

    private static Figures measure(RoundTopic topic, Writer writer, Round round) {
        long backlog = writer.sent();
        try (Reader reader = new Reader(topic)) {
            Stopwatch watch = Stopwatch.start();
            CompletableFuture<Duration> reading = Threads.supply(() -> {
                reader.read(backlog, record -> {});
                return watch.elapsed();
            });
            do {
                writer.send();
            } while (!reading.isDone() && writer.sent() < round.maxRecords());
            writer.flush();
            double writes = Meter.megabytesPerSecond(round.bytesOf(writer.sent() - backlog), watch.elapsed());
            return new Figures()
                    .with(
                            READS,
                            Meter.megabytesPerSecond(round.bytesOf(backlog), Patience.get("the consumer", reading)))
                    .with(WRITES, writes);
        }
    }
}
