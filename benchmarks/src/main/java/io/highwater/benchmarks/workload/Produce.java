package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.cluster.RoundTopic;
import io.highwater.benchmarks.report.Figures;
import java.util.Map;

/** One producer at full speed, timed until its last record is acknowledged. */
record Produce(int partitions, Map<String, Object> producerSettings) implements Workload {
    private static final int RECORDS_PER_CLOCK_READING = 256;

    @Override
    public Figures run(Contender contender, Round round) {
        return fill(contender.createTopic(partitions), round);
    }

    Figures fill(RoundTopic topic, Round round) {
        try (Writer writer = new Writer(topic, round.payloads(), producerSettings)) {
            long untimed = writer.sent();
            Meter meter = new Meter(topic.contender());
            do {
                for (int i = 0; i < RECORDS_PER_CLOCK_READING; i++) {
                    writer.send();
                }
            } while (writer.sent() < round.maxRecords() && meter.elapsed().compareTo(round.duration()) < 0);
            writer.flush();
            Figures figures = meter.stop(writer.sent() - untimed);
            if (round.reported()) {
                writer.verify();
            }
            return figures;
        }
    }
}
