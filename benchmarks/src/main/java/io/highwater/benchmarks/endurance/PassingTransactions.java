package io.highwater.benchmarks.endurance;

import io.highwater.benchmarks.cluster.RoundTopic;
import io.highwater.benchmarks.records.Verifier;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.TopicPartition;

/**
 * A new transactional id commits, aborts and commits again on a new topic. Its last transaction stays open, for a
 * successor to fence or for its timeout to end after the topic has gone.
 *
 * @param lasting a partition that outlives the episode, for the offsets that it commits
 */
record PassingTransactions(Stage stage, TopicPartition lasting) implements Activity {
    private static final int RECORDS = 6;
    private static final int TIMEOUT_MILLIS = 30_000;
    private static final byte[] KEY = {};

    @Override
    public void episode(int number) {
        stage.withTopic(2, topic -> {
            Map<String, Object> settings = Map.of(
                    ProducerConfig.TRANSACTIONAL_ID_CONFIG,
                    topic.name(),
                    ProducerConfig.TRANSACTION_TIMEOUT_CONFIG,
                    TIMEOUT_MILLIS);
            stage.withProducer(settings, producer -> transact(producer, topic));
            verify(topic);
            if (number % 2 == 0) {
                stage.withProducer(settings, KafkaProducer::initTransactions);
            }
        });
    }

    private void transact(KafkaProducer<byte[], byte[]> producer, RoundTopic topic) {
        producer.initTransactions();
        begin(producer, topic, 0);
        producer.commitTransaction();
        begin(producer, topic, RECORDS);
        producer.abortTransaction();
        begin(producer, topic, RECORDS);
        producer.commitTransaction();
        // The coordinator lets this begin only once every marker of the last one is committed.
        begin(producer, topic, 2 * RECORDS);
    }

    @SuppressWarnings("removal") // Nothing else commits for a group that has no members.
    private void begin(KafkaProducer<byte[], byte[]> producer, RoundTopic topic, int first) {
        producer.beginTransaction();
        stage.write(producer, topic, KEY, first, first + RECORDS);
        producer.sendOffsetsToTransaction(
                Map.of(lasting, new OffsetAndMetadata(first)), new ConsumerGroupMetadata(topic.name()));
    }

    private void verify(RoundTopic topic) {
        Verifier verifier = Verifier.exactlyOnce(stage.payloads, 2 * RECORDS, topic.partitionCount());
        stage.readAll(
                topic,
                Map.of(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed"),
                record -> verifier.accept(record.partition(), record.offset(), record.value()));
        verifier.finish();
    }
}
