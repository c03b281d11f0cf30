package io.highwater.systemtests.transactions;

import static io.highwater.systemtests.support.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.highwater.systemtests.support.KafkaClients;
import io.highwater.systemtests.support.Rest;
import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.KafkaMessageListenerContainer;
import org.springframework.kafka.listener.MessageListener;
import org.springframework.kafka.transaction.KafkaTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Spring's {@link KafkaTransactionManager}, around a block of code and around a listener. */
@HighwaterTest
class SpringTransactionsIT {
    private final LocalCluster cluster;
    private final KafkaClients clients;
    private final String topic;
    private final List<Application> applications = new ArrayList<>();

    SpringTransactionsIT(LocalCluster cluster) {
        this.cluster = cluster;
        clients = KafkaClients.of(cluster);
        topic = Rest.of(cluster).createTopic("spring", 1);
    }

    @AfterEach
    void disconnect() {
        applications.forEach(application -> application.producers.destroy());
    }

    @Test
    void aBlockThatReturnsIsCommittedAndOneThatThrowsIsAborted() {
        Application application = new Application(60_000);

        assertThatThrownBy(() -> application.sendAndThen("aborted", () -> {
                    throw new IllegalStateException("declined");
                }))
                .hasMessage("declined");
        application.sendAndThen("committed", () -> {});

        eventually(() -> assertThat(clients.readCommitted(topic)).containsExactly("committed"));
        assertThat(clients.readAll(topic)).hasSize(2);
    }

    @Test
    void aSecondInstanceFencesTheFirst() {
        Application zombie = new Application(60_000);
        Application successor = new Application(60_000);

        assertThatThrownBy(() -> zombie.sendAndThen("zombie", () -> successor.sendAndThen("successor", () -> {})))
                .isInstanceOf(ProducerFencedException.class);

        eventually(() -> assertThat(clients.readCommitted(topic)).containsExactly("successor"));
    }

    @Test
    void aBlockThatOutlastsItsTimeoutIsAbortedAndTheNextOneCommits() {
        Application application = new Application(2_000);

        assertThatThrownBy(() -> application.sendAndThen("slow", () -> {
                    write(topic, "plain");
                    eventually(() -> assertThat(clients.readCommitted(topic)).containsExactly("plain"));
                }))
                .isInstanceOf(ProducerFencedException.class);
        application.sendAndThen("next", () -> {});

        eventually(() -> assertThat(clients.readCommitted(topic)).containsExactly("plain", "next"));
    }

    @Test
    void aListenerThatFailsAfterSendingTransformsEachRecordOnce() {
        String input = Rest.of(cluster).createTopic("spring-input", 1);
        write(input, "a", "b", "c");
        Application application = new Application(60_000);
        AtomicBoolean failed = new AtomicBoolean();
        ContainerProperties properties = new ContainerProperties(input);
        properties.setGroupId(input);
        properties.setPollTimeout(200);
        properties.setKafkaAwareTransactionManager(application.transactions);
        properties.setMessageListener((MessageListener<String, String>) record -> {
            application.template.send(topic, record.value() + "!").join();
            if (record.value().equals("b") && !failed.getAndSet(true)) {
                throw new IllegalStateException("The listener fails once, on purpose");
            }
        });
        var container = new KafkaMessageListenerContainer<>(
                new DefaultKafkaConsumerFactory<>(
                        Map.of("bootstrap.servers", cluster.bootstrapServers(), "auto.offset.reset", "earliest"),
                        new StringDeserializer(),
                        new StringDeserializer()),
                properties);

        container.start();
        try (Admin admin = clients.admin()) {
            eventually(() -> {
                assertThat(clients.readCommitted(topic)).containsExactly("a!", "b!", "c!");
                assertThat(admin.listConsumerGroupOffsets(input)
                                .partitionsToOffsetAndMetadata()
                                .get()
                                .values())
                        .extracting(OffsetAndMetadata::offset)
                        .containsExactly(3L);
            });
        } finally {
            container.stop();
        }
        assertThat(clients.readAll(topic)).as("with the aborted one").hasSize(4);
    }

    private void write(String name, String... values) {
        try (KafkaProducer<byte[], byte[]> plain = clients.producer(Map.of())) {
            List.of(values).forEach(value -> plain.send(new ProducerRecord<>(name, value.getBytes(UTF_8))));
        }
    }

    /** The beans of one instance of an application. All instances have the same transactional ids. */
    private final class Application {
        final DefaultKafkaProducerFactory<String, String> producers;
        final KafkaTemplate<String, String> template;
        final KafkaTransactionManager<String, String> transactions;

        Application(int timeoutMillis) {
            producers = new DefaultKafkaProducerFactory<>(
                    Map.of("bootstrap.servers", cluster.bootstrapServers(), "transaction.timeout.ms", timeoutMillis),
                    new StringSerializer(),
                    new StringSerializer());
            producers.setTransactionIdPrefix(topic + "-");
            template = new KafkaTemplate<>(producers);
            transactions = new KafkaTransactionManager<>(producers);
            applications.add(this);
        }

        void sendAndThen(String value, Runnable rest) {
            new TransactionTemplate(transactions).executeWithoutResult(status -> {
                template.send(topic, value).join();
                rest.run();
            });
        }
    }
}
