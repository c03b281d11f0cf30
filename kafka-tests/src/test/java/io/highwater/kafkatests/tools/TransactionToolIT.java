package io.highwater.kafkatests.tools;

import static io.highwater.kafkatests.support.KafkaProgram.KAFKA_TRANSACTIONS;
import static io.highwater.systemtests.support.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.highwater.systemtests.support.KafkaClients;
import io.highwater.systemtests.support.Rest;
import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

@HighwaterTest
class TransactionToolIT {
    private final LocalCluster cluster;
    private final KafkaClients clients;
    private final Tools tools;
    private final String id = "writer-" + UUID.randomUUID();
    private final KafkaProducer<byte[], byte[]> producer;

    TransactionToolIT(LocalCluster cluster) {
        this.cluster = cluster;
        clients = KafkaClients.of(cluster);
        tools = new Tools(cluster.bootstrapServers());
        producer = clients.producer(Map.of("transactional.id", id, "transaction.timeout.ms", 600_000));
    }

    @AfterEach
    void disconnect() {
        producer.close(Duration.ZERO);
    }

    @Test
    void showsAnOpenTransactionAndTerminatesIt() throws Exception {
        String topic = Rest.of(cluster).createTopic("open", 1);
        writeAroundAnOpenTransaction(topic);

        String[] listed = run("list").stream()
                .filter(line -> line.startsWith(id))
                .findFirst()
                .orElseThrow()
                .split(" ");
        String coordinator = listed[1];
        String producerId = listed[2];
        assertThat(listed[3]).isEqualTo("Ongoing");
        assertThat(run("list --duration-filter 3600000")).noneMatch(line -> line.startsWith(id));
        assertThat(run("describe --transactional-id " + id))
                .last()
                .asString()
                .matches("%s %s %s 0 Ongoing 600000 \\d+ \\d+ %s-0".formatted(coordinator, id, producerId, topic));
        assertThat(run("describe-producers --partition 0 --topic " + topic))
                .anyMatch(line -> line.matches(producerId + " 0 -1 0 \\d+ 1"));
        assertThat(run("find-hanging --topic " + topic))
                .as("only the heading, since the coordinator knows the transaction")
                .hasSize(1);
        assertThat(clients.readCommitted(topic)).containsExactly("before");

        run("forceTerminateTransaction --transactionalId " + id);

        eventually(() -> assertThat(clients.readCommitted(topic)).containsExactly("before", "after"));
        assertThatThrownBy(producer::commitTransaction).isInstanceOf(ProducerFencedException.class);
    }

    @Test
    void findsAndAbortsATransactionWhoseMarkerAnUncleanElectionLost() throws Exception {
        String topic = "hanging-" + UUID.randomUUID();
        try (Admin admin = clients.admin()) {
            NewTopic onTwoBrokers = new NewTopic(topic, Map.of(0, List.of(1, 2)))
                    .configs(Map.of("unclean.leader.election.enable", "true"));
            admin.createTopics(List.of(onTwoBrokers)).all().get();
        }
        writeAroundAnOpenTransaction(topic);
        cluster.broker(2).kill();
        producer.abortTransaction();
        eventually(() -> assertThat(clients.readCommitted(topic)).containsExactly("before", "after"));
        cluster.broker(1).kill();
        cluster.broker(2).start();
        eventually(() -> assertThat(clients.readCommitted(topic)).containsExactly("before"));
        cluster.broker(1).start();

        assertThat(run("find-hanging --topic " + topic))
                .hasSize(2)
                .last()
                .asString()
                .matches(topic + " 0 \\d+ 0 -1 1 \\d+ 6\\d");
        assertThat(run("find-hanging --broker-id 2")).anyMatch(line -> line.startsWith(topic));

        run("abort --partition 0 --start-offset 1 --topic " + topic);

        eventually(() -> assertThat(clients.readCommitted(topic)).containsExactly("before", "after"));
        assertThat(run("find-hanging --topic " + topic)).hasSize(1);
    }

    /** The transaction's record is at offset 1. It is an hour old, since the tool suspects only old ones of hanging. */
    private void writeAroundAnOpenTransaction(String topic) throws Exception {
        long anHourAgo = Instant.now().minus(Duration.ofHours(1)).toEpochMilli();
        try (KafkaProducer<byte[], byte[]> plain = clients.producer(Map.of())) {
            plain.send(new ProducerRecord<>(topic, "before".getBytes(UTF_8))).get();
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(topic, 0, anHourAgo, null, "open".getBytes(UTF_8)))
                    .get();
            plain.send(new ProducerRecord<>(topic, "after".getBytes(UTF_8))).get();
        }
    }

    private List<String> run(String line) throws Exception {
        return tools.run(KAFKA_TRANSACTIONS, "%s", line);
    }
}
