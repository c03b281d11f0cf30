package io.highwater.benchmarks.endurance;

import io.highwater.benchmarks.cluster.Patience;
import io.highwater.benchmarks.cluster.RoundTopic;
import io.highwater.benchmarks.records.Payloads;
import io.highwater.benchmarks.records.Verifier;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.GroupProtocol;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;

/** A producer and a group's member that stay for the whole run, on a topic that retention keeps small. */
final class SteadyStream implements Activity {
    private static final int RECORDS = 600;
    private static final int RETAINED_BYTES = 4 << 20;

    private final Stage stage;
    private final RoundTopic topic;
    private final KafkaProducer<byte[], byte[]> producer;
    private final KafkaConsumer<byte[], byte[]> member;

    SteadyStream(Stage stage) {
        this.stage = stage;
        topic = stage.create(
                "steady",
                3,
                Map.of(
                        TopicConfig.SEGMENT_BYTES_CONFIG, Integer.toString(RETAINED_BYTES / 2),
                        TopicConfig.RETENTION_BYTES_CONFIG, Integer.toString(RETAINED_BYTES)));
        producer = stage.contender.producer(Map.of());
        member = stage.contender.member("steady", GroupProtocol.CONSUMER);
        member.subscribe(List.of(topic.name()));
    }

    TopicPartition firstPartition() {
        return topic.partitions().get(0);
    }

    @Override
    public void episode(int number) {
        byte[] key = Integer.toString(number).getBytes(StandardCharsets.UTF_8);
        stage.write(producer, topic, key, 0, RECORDS);
        Map<TopicPartition, Long> ends = member.endOffsets(topic.partitions());
        Arrivals arrivals = new Arrivals(topic, key);
        Patience.until("the steady topic's records", Duration.ZERO, () -> {
            arrivals.poll(member);
            return arrivals.reach(ends);
        });
        arrivals.verify(stage.payloads, RECORDS);
    }

    @Override
    public void conclude() {
        Map<TopicPartition, Long> starts = member.beginningOffsets(topic.partitions());
        member.endOffsets(topic.partitions()).forEach((partition, end) -> {
            long kept = end - starts.getOrDefault(partition, 0L);
            if (kept * Payloads.SIZE_BYTES > 3L * RETAINED_BYTES) {
                throw new Verifier.Violation("Retention has left " + kept + " records in " + partition);
            }
        });
    }

    @Override
    public void close() {
        Stage.abandon(member);
        stage.contender.release(producer);
    }
}
