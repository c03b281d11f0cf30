package io.highwater.systemtests.transactions;

import static io.highwater.systemtests.support.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.highwater.systemtests.support.KafkaClients;
import io.highwater.systemtests.support.Rest;
import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The stock Java client, which speaks the newer protocol. */
@HighwaterTest
class TransactionsIT {
    private static final int PARTITIONS = 3;

    private final LocalCluster cluster;
    private final KafkaClients clients;
    private final Admin admin;
    private final String topic;
    private final String id;

    TransactionsIT(LocalCluster cluster) {
        this.cluster = cluster;
        clients = KafkaClients.of(cluster);
        admin = clients.admin();
        topic = Rest.of(cluster).createTopic("transactions", PARTITIONS);
        id = "writer-of-" + topic;
    }

    @AfterEach
    void disconnect() {
        admin.close();
    }

    @Test
    void aReaderOfCommittedRecordsSeesNothingAbortedAndNothingBehindAnOpenTransaction() throws Exception {
        try (KafkaProducer<byte[], byte[]> producer = producer(60_000)) {
            write(producer, "aborted");
            producer.abortTransaction();
            write(producer, "committed");
            producer.commitTransaction();
            write(producer, "open");

            assertThat(clients.readCommitted(topic)).containsExactly("committed", "committed", "committed");
            assertThat(clients.readAll(topic)).hasSize(3 * PARTITIONS);
            assertThat(describe().topicPartitions()).hasSize(PARTITIONS);
            assertThat(describe().producerEpoch())
                    .as("raised by each transaction")
                    .isEqualTo(2);
        }
    }

    @Test
    void aNewProducerFencesAZombieAndItsTransactionIsAborted() {
        try (KafkaProducer<byte[], byte[]> zombie = producer(60_000)) {
            write(zombie, "zombie");
            try (KafkaProducer<byte[], byte[]> successor = producer(60_000)) {
                write(successor, "successor");
                successor.commitTransaction();
            }

            assertThatThrownBy(zombie::commitTransaction).isInstanceOf(ProducerFencedException.class);
        }
        eventually(
                () -> assertThat(clients.readCommitted(topic)).containsExactly("successor", "successor", "successor"));
    }

    @Test
    void aTransactionThatTimesOutIsAbortedAndStopsHoldingReadersBack() {
        try (KafkaProducer<byte[], byte[]> slow = producer(2_000);
                KafkaProducer<byte[], byte[]> plain = clients.producer(Map.of())) {
            slow.beginTransaction();
            slow.send(record(topic, 0, "slow"));
            slow.flush();
            plain.send(record(topic, 0, "plain"));

            eventually(() -> assertThat(clients.readCommitted(topic)).containsExactly("plain"));
            assertThatThrownBy(slow::commitTransaction).isInstanceOf(ProducerFencedException.class);
        }
    }

    @Test
    void aLoopThatCrashesAndLosesItsCoordinatorTransformsEachRecordOnce() throws Exception {
        String output = Rest.of(cluster).createTopic("transformed", PARTITIONS);
        List<String> inputs = IntStream.range(0, 60).mapToObj(String::valueOf).toList();
        try (KafkaProducer<byte[], byte[]> source = clients.producer(Map.of())) {
            inputs.forEach(value -> source.send(record(topic, Integer.parseInt(value) % PARTITIONS, value)));
        }

        try (Copier first = new Copier(output)) {
            first.copy(true);
            first.copy(false);
        }
        try (Copier second = new Copier(output)) {
            second.copy(false);
            cluster.broker(describe().coordinatorId()).kill();
            second.producer.commitTransaction();
            while (second.copied < inputs.size() - Copier.STEP) {
                second.copy(true);
            }
        }

        eventually(() -> assertThat(clients.readCommitted(output)).containsExactlyInAnyOrderElementsOf(inputs));
    }

    private final class Copier implements AutoCloseable {
        static final int STEP = 5;

        final KafkaProducer<byte[], byte[]> producer = producer(60_000);
        final KafkaConsumer<byte[], byte[]> consumer = clients.consumer(Map.of(
                "group.id",
                id,
                "group.protocol",
                "consumer",
                "auto.offset.reset",
                "earliest",
                "enable.auto.commit",
                false,
                "max.poll.records",
                STEP));
        final String output;
        int copied;

        Copier(String output) {
            this.output = output;
            consumer.subscribe(List.of(topic));
        }

        void copy(boolean commit) {
            ConsumerRecords<byte[], byte[]> records = consumer.poll(Duration.ofSeconds(60));
            assertThat(records).hasSize(STEP);
            producer.beginTransaction();
            records.forEach(record -> producer.send(new ProducerRecord<>(output, record.value(), record.value())));
            producer.sendOffsetsToTransaction(records.nextOffsets(), consumer.groupMetadata());
            producer.flush();
            copied += records.count();
            if (commit) {
                producer.commitTransaction();
            }
        }

        /** As in a crash, an open transaction stays open. */
        @Override
        public void close() {
            producer.close(Duration.ZERO);
            consumer.close();
        }
    }

    private KafkaProducer<byte[], byte[]> producer(int timeoutMillis) {
        KafkaProducer<byte[], byte[]> producer =
                clients.producer(Map.of("transactional.id", id, "transaction.timeout.ms", timeoutMillis));
        producer.initTransactions();
        return producer;
    }

    /** Begins a transaction, and writes the value to every partition. */
    private void write(KafkaProducer<byte[], byte[]> producer, String value) {
        producer.beginTransaction();
        IntStream.range(0, PARTITIONS).forEach(partition -> producer.send(record(topic, partition, value)));
        producer.flush();
    }

    private TransactionDescription describe() throws Exception {
        return admin.describeTransactions(List.of(id)).description(id).get();
    }

    private static ProducerRecord<byte[], byte[]> record(String topic, int partition, String value) {
        return new ProducerRecord<>(topic, partition, null, value.getBytes(UTF_8));
    }
}
