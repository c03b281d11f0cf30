package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.cluster.Patience;
import io.highwater.benchmarks.cluster.RoundTopic;
import io.highwater.benchmarks.report.Figures;
import io.highwater.benchmarks.report.Metric;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.GroupProtocol;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/** The first member of a new group subscribes to a topic that holds records, and is timed until it has one. */
record FirstRecord(int partitions, GroupProtocol protocol) implements Workload {
    private static final Duration POLL = Duration.ofMillis(100);

    @Override
    public Figures run(Contender contender, Round round) {
        RoundTopic topic = contender.createTopic(partitions);
        try (Writer writer = new Writer(topic, round.payloads(), Map.of());
                KafkaConsumer<byte[], byte[]> consumer = contender.member(topic.name(), protocol)) {
            long startNanos = System.nanoTime();
            consumer.subscribe(List.of(topic.name()));
            Patience.until(
                    "a first record", Duration.ZERO, () -> !consumer.poll(POLL).isEmpty());
            double millis = (System.nanoTime() - startNanos) / 1e6;
            writer.verify();
            return new Figures().with(Metric.FIRST_RECORD, millis);
        }
    }
}
