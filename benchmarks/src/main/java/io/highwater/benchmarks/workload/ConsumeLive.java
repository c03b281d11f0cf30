package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.cluster.RoundTopic;
import io.highwater.benchmarks.report.Figures;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** A consumer follows a producer at full speed, timed until it has the last record. */
record ConsumeLive(int partitions) implements Workload {

    @Override
    public Figures run(Contender contender, Round round) {
        RoundTopic topic = contender.createTopic(partitions);
        try (Writer writer = new Writer(topic, round.payloads(), Writer.LARGE_BATCHES);
                Reader reader = new Reader(topic)) {
            long untimed = writer.sent();
            reader.read(untimed, record -> {});
            AtomicLong total = new AtomicLong(Long.MAX_VALUE);
            Meter meter = new Meter(contender);
            Runnable writing = () -> {
                try {
                    writer.sendUntil(System.nanoTime() + round.duration().toNanos(), round.maxRecords(), writer::send);
                } finally {
                    total.set(writer.sent() - untimed);
                }
                writer.flush();
            };
            Threads.forEach(
                    "the producer and the consumer",
                    List.of(writing, () -> reader.read(total::get, record -> {})),
                    Runnable::run);
            Figures figures = meter.stop(round.bytesOf(total.get()));
            if (round.reported()) {
                writer.verify();
            }
            return figures;
        }
    }
}
