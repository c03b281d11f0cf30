package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.cluster.Patience;
import io.highwater.benchmarks.cluster.RoundTopic;
import io.highwater.benchmarks.report.Figures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerConfig;

/**
 * Creates topics one after another, and then deletes them. An answer alone does not show that the brokers have done
 * their part, so a topic counts as created once each partition has acknowledged a record, and as deleted once a broker
 * no longer knows it.
 */
record TopicChurn(int topics, int partitions) implements Workload {
    private static final Duration GLANCE = Duration.ofMillis(2);

    /** With the client's default of 100 ms, the figure would count little but its retries. */
    private static final Map<String, Object> EAGER = Map.of(
            ProducerConfig.RETRY_BACKOFF_MS_CONFIG, 5,
            ProducerConfig.RETRY_BACKOFF_MAX_MS_CONFIG, 5,
            ProducerConfig.LINGER_MS_CONFIG, 0);

    @Override
    public Figures run(Contender contender, Round round) {
        List<RoundTopic> created = new ArrayList<>();
        List<Writer> writers = new ArrayList<>();
        double creatingMillis = 0;
        while (created.size() < topics) {
            Stopwatch creating = Stopwatch.start();
            RoundTopic topic = contender.requestTopic(partitions);
            created.add(topic);
            try (Writer writer = new Writer(topic, round.payloads(), EAGER)) {
                creatingMillis += creating.millis();
                writers.add(writer);
            }
        }
        if (round.reported()) {
            Threads.forEach("the records to be verified", writers, Writer::verify);
        }
        Stopwatch deleting = Stopwatch.start();
        for (RoundTopic topic : created) {
            contender.deleteTopic(topic.name());
            Patience.until(
                    contender.name() + " to forget a deleted topic",
                    GLANCE,
                    () -> contender.describe(topic.name()).isEmpty());
        }
        return new Figures()
                .with("a topic is created and written to, ms", creatingMillis / topics)
                .with("a topic is deleted, ms", deleting.millis() / topics);
    }
}
