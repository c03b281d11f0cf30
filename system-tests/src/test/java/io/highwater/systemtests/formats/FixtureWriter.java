package io.highwater.systemtests.formats;

import static io.highwater.systemtests.support.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.kit.InternalJson;
import io.highwater.metadata.access.Acl;
import io.highwater.metadata.access.Operation;
import io.highwater.metadata.access.Principal;
import io.highwater.metadata.access.ResourceType;
import io.highwater.metadata.command.Command;
import io.highwater.systemtests.support.KafkaClients;
import io.highwater.systemtests.support.Rest;
import io.highwater.testkit.TemporaryCluster;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.core.io.FileSystemResource;
import org.springframework.core.io.support.PropertiesLoaderUtils;
import org.springframework.util.FileSystemUtils;

/** Writes the fixture of today's formats. It is a command, which runs only when it is named: see docs/storage.md. */
class FixtureWriter {
    private static final long TIMESTAMP = 1_700_000_000_000L;
    private static final String CENTURY = "" + Duration.ofDays(36_500).toMillis();
    private static final TopicPartition ORDERS = new TopicPartition("orders", 0);

    private KafkaClients clients;
    private long sent;

    @Test
    void write(@TempDir Path files) throws Exception {
        List<String> content = new ArrayList<>();
        try (TemporaryCluster cluster = TemporaryCluster.start(Fixture.CLUSTER)) {
            clients = KafkaClients.of(cluster);
            writeAccess(cluster, "early");
            createTopics();
            writeSegments();
            cluster.broker(1).restart();
            writeEveryCodec();
            writeAndCompact();
            commitOffsets();
            writeTransactions();
            writeAccess(cluster, "late");
            Path backup = files.resolve(Fixture.BACKUP);
            eventually(() -> assertThat(Content.of(cluster, backup)).noneMatch(line -> line.contains("PREPARE_")));
            content.addAll(Content.of(cluster, backup));
            Path data = cluster.broker(1).dataDirectory();
            eventually(() ->
                    assertThat(Content.topics(data.resolve("metadata.json.gz"))).isEqualTo(Content.topics(backup)));

            eventually(() -> assertThat(
                            data.resolve(Content.image(backup).topic("orders").id() + "-0"))
                    .isDirectoryContaining("glob:**.aborted"));
            content.add(writeTail(cluster.broker(1)::kill));
            // Otherwise the controller that opens the fixture would look for the broker at its old port.
            eventually(() ->
                    assertThat(Rest.of(cluster).get("/api/v1/brokers/1").body()).contains("FENCED"));
            content.addAll(Content.events(cluster));
            cluster.kill();

            Files.deleteIfExists(data.resolve("ballast"));
            FileSystemUtils.deleteRecursively(data.resolve("spare-files"));
            FileSystemUtils.deleteRecursively(
                    cluster.controller(1).dataDirectory().resolve("database"));
            FileSystemUtils.copyRecursively(data, files.resolve(Fixture.BROKER));
            FileSystemUtils.copyRecursively(cluster.controller(1).dataDirectory(), files.resolve(Fixture.CONTROLLER));
            // It names this machine.
            try (DirectoryStream<Path> groups =
                    Files.newDirectoryStream(files.resolve(Fixture.CONTROLLER).resolve("raft"))) {
                for (Path group : groups) {
                    Files.deleteIfExists(group.resolve("in_use.lock"));
                }
            }
        }
        StoredDataIT.assertHasEveryKindOfFile(files);
        Map<String, Integer> formats = Formats.current();
        Fixture fixture = Fixture.of(formats);
        fixture.pack(files);
        Files.write(fixture.content(), content.stream().sorted().toList());
        Files.write(
                fixture.formats(),
                formats.entrySet().stream().map(Object::toString).toList());
    }

    /** Straight to the controller, since a cluster without authentication takes no ACLs from clients. */
    private static void writeAccess(TemporaryCluster cluster, String user) throws IOException {
        Acl denial = new Acl(
                Principal.user(user),
                "10.0.0.0/8",
                Acl.Permission.DENY,
                Operation.ALL,
                ResourceType.GROUP,
                Acl.PatternType.PREFIXED,
                "classic-");
        Acl grant = Acl.allow(Principal.user(user), Operation.READ, ResourceType.TOPIC, "orders");
        Properties credentials =
                PropertiesLoaderUtils.loadProperties(new FileSystemResource(cluster.credentialsFile()));
        Rest controller = new Rest(cluster.controller(1).httpUri());
        for (Command<?> command : List.of(
                new Command.AlterAcls(UUID.randomUUID(), List.of(denial, grant), List.of()),
                new Command.AlterUser(
                        UUID.randomUUID(), user, Fixture.PASSWORDS.credentials(user, Fixture.PASSWORD), List.of()))) {
            controller
                    .send(controller
                            .request("/internal/v1/commands")
                            .header("Authorization", "Bearer " + credentials.getProperty("highwater.cluster-secret"))
                            .header("Content-Type", "application/json")
                            .POST(BodyPublishers.ofByteArray(InternalJson.MAPPER.writeValueAsBytes(command))))
                    .expect(200);
        }
    }

    private void createTopics() throws Exception {
        try (Admin admin = clients.admin()) {
            admin.createTopics(List.of(
                            topic("orders", 2, Map.of("segment.bytes", "1048576")),
                            topic(
                                    "prices",
                                    1,
                                    Map.of(
                                            "cleanup.policy", "compact",
                                            "segment.ms", "1000",
                                            "min.cleanable.dirty.ratio", "0.01",
                                            "delete.retention.ms", CENTURY)),
                            topic("deleted", 1, Map.of())))
                    .all()
                    .get();
            try (KafkaProducer<byte[], byte[]> producer = clients.producer(Map.of())) {
                send(producer, "deleted", 0, "k", "v");
            }
            admin.deleteTopics(List.of("deleted")).all().get();
        }
    }

    private static NewTopic topic(String name, int partitions, Map<String, String> settings) {
        Map<String, String> all = new HashMap<>(Map.of("retention.ms", "-1", "segment.ms", CENTURY));
        all.putAll(settings);
        return new NewTopic(name, partitions, (short) 1).configs(all);
    }

    private void writeSegments() throws Exception {
        try (KafkaProducer<byte[], byte[]> producer = clients.producer(Map.of());
                Admin admin = clients.admin()) {
            for (int i = 0; i < 24; i++) {
                send(
                        producer,
                        "orders",
                        0,
                        "large-" + i,
                        "abcdefghijklmnopqrstuvwxyz".substring(i, i + 1).repeat(50_000));
            }
            admin.deleteRecords(Map.of(ORDERS, RecordsToDelete.beforeOffset(3)))
                    .all()
                    .get();
        }
    }

    private void writeEveryCodec() throws Exception {
        for (String codec : List.of("none", "gzip", "snappy", "lz4", "zstd")) {
            try (KafkaProducer<byte[], byte[]> producer = clients.producer(Map.of("compression.type", codec))) {
                send(producer, "orders", 1, null, codec);
                send(producer, "orders", 1, codec, null);
                send(producer, "orders", 1, "", "čaj 茶");
            }
        }
    }

    private void writeAndCompact() throws Exception {
        try (KafkaProducer<byte[], byte[]> producer = clients.producer(Map.of())) {
            for (int i = 0; i < 12; i++) {
                send(producer, "prices", 0, "item-" + i % 4, "price-" + i);
            }
            send(producer, "prices", 0, "item-1", null);
        }
        eventually(() -> assertThat(clients.readAll("prices"))
                .extracting(ConsumerRecord::offset)
                .containsExactly(8L, 10L, 11L, 12L));
    }

    private void commitOffsets() {
        for (String protocol : List.of("classic", "consumer")) {
            try (KafkaConsumer<byte[], byte[]> consumer = member(protocol)) {
                consumer.commitSync(Map.of(ORDERS, new OffsetAndMetadata(5, "by " + protocol)));
            }
        }
    }

    private KafkaConsumer<byte[], byte[]> member(String protocol) {
        KafkaConsumer<byte[], byte[]> consumer = clients.consumer(
                Map.of("group.id", protocol + "-readers", "group.protocol", protocol, "enable.auto.commit", false));
        consumer.subscribe(List.of("orders"));
        eventually(() -> {
            consumer.poll(Duration.ofMillis(100));
            assertThat(consumer.assignment()).hasSize(2);
        });
        return consumer;
    }

    private void writeTransactions() throws Exception {
        try (KafkaConsumer<byte[], byte[]> consumer = member("consumer")) {
            for (String id : List.of("commits-last", "aborts-last")) {
                try (KafkaProducer<byte[], byte[]> producer = clients.producer(Map.of("transactional.id", id))) {
                    producer.initTransactions();
                    for (int round = 0; round < 2; round++) {
                        boolean commit = id.equals("commits-last") == (round == 1);
                        producer.beginTransaction();
                        send(producer, "orders", 0, id, commit ? "kept" : "taken back");
                        send(producer, "orders", 1, id, commit ? "kept" : "taken back");
                        producer.sendOffsetsToTransaction(
                                Map.of(new TopicPartition("orders", 1), new OffsetAndMetadata(commit ? 7 : 9, id)),
                                consumer.groupMetadata());
                        if (commit) {
                            producer.commitTransaction();
                        } else {
                            producer.abortTransaction();
                        }
                    }
                }
            }
        }
    }

    /** The kill comes before a checkpoint can, so the record is only in the journal. Returns its line. */
    private String writeTail(Runnable kill) throws Exception {
        List<ConsumerRecord<byte[], byte[]>> before = clients.readAll("orders").stream()
                .filter(record -> record.partition() == 0)
                .toList();
        // Large enough for the journal to pad it.
        byte[] value = bytes(StoredDataIT.TAIL.repeat(8000));
        int epoch = before.get(before.size() - 1).leaderEpoch().orElseThrow();
        try (KafkaProducer<byte[], byte[]> producer = clients.producer(Map.of("enable.idempotence", false))) {
            long offset = producer.send(new ProducerRecord<>("orders", 0, TIMESTAMP, null, value))
                    .get()
                    .offset();
            kill.run();
            return Content.line(new ConsumerRecord<>(
                    "orders",
                    0,
                    offset,
                    TIMESTAMP,
                    TimestampType.CREATE_TIME,
                    -1,
                    -1,
                    null,
                    value,
                    new RecordHeaders(),
                    Optional.of(epoch)));
        }
    }

    private void send(KafkaProducer<byte[], byte[]> producer, String topic, int partition, String key, String value)
            throws Exception {
        ProducerRecord<byte[], byte[]> record =
                new ProducerRecord<>(topic, partition, TIMESTAMP + sent, bytes(key), bytes(value));
        record.headers().add("number", bytes("" + sent++));
        producer.send(record).get();
    }

    private static byte[] bytes(String text) {
        return text == null ? null : text.getBytes(UTF_8);
    }
}
