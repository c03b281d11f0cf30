package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.Commands;
import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.cluster.RoundTopic;
import io.highwater.benchmarks.report.Figures;
import java.util.Map;

/** One consumer at full speed, through a freshly written backlog. Its size, not a duration, ends the round. */
record Consume(int partitions, Map<String, Object> producerSettings) implements Workload {
    private static final long BACKLOG_RECORDS = 1_000_000;

    @Override
    public Figures run(Contender contender, Round round) {
        RoundTopic topic = contender.createTopic(partitions);
        try (Writer writer = new Writer(topic, round.payloads(), producerSettings)) {
            while (writer.sent() < Math.min(BACKLOG_RECORDS, round.maxRecords())) {
                writer.send();
            }
            writer.flush();
            // Writing the backlog to disk is no part of reading it.
            contender.local().ifPresent(cluster -> Commands.syncDisks());
            Figures figures = read(topic, writer.sent());
            if (round.reported()) {
                writer.verify();
            }
            return figures;
        }
    }

    private static Figures read(RoundTopic topic, long records) {
        try (Reader reader = new Reader(topic)) {
            Meter meter = new Meter(topic.contender());
            reader.read(records, record -> {});
            return meter.stop(records);
        }
    }
}
