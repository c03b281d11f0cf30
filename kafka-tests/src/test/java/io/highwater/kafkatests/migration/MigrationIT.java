package io.highwater.kafkatests.migration;

import static io.highwater.systemtests.support.Eventually.eventually;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.kafkatests.support.ApacheKafka;
import io.highwater.kafkatests.support.KafkaProgram;
import io.highwater.systemtests.support.CommandResult;
import io.highwater.systemtests.support.KafkaClients;
import io.highwater.systemtests.support.Manual;
import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@HighwaterTest
@ExtendWith(ApacheKafka.Resolver.class)
class MigrationIT {
    private static final String TOPIC = "moving";
    private static final String GROUP = "movers";
    private static final int PARTITIONS = 3;
    private static final String EVERY_BYTE =
            IntStream.range(0, 256).mapToObj(Character::toString).collect(Collectors.joining());

    private final List<String> written = new ArrayList<>();
    private final List<String> processed = new ArrayList<>();

    @TempDir
    private Path directory;

    @Test
    void aGroupMovesInAndBackAndProcessesEveryRecordOnce(ApacheKafka apache, LocalCluster cluster) throws Exception {
        KafkaClients kafka = new KafkaClients(apache.bootstrapServers());
        KafkaClients highwater = KafkaClients.of(cluster);
        installTools();
        try (Admin admin = kafka.admin()) {
            admin.createTopics(List.of(
                            new NewTopic(TOPIC, PARTITIONS, (short) 3).configs(Map.of("retention.ms", "86400000"))))
                    .all()
                    .get();
            write(kafka, PARTITIONS);
            process(kafka);

            move(kafka, highwater);

            admin.deleteTopics(List.of(TOPIC)).all().get();
            move(highwater, kafka);

            ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, TOPIC);
            assertThat(admin.describeConfigs(List.of(topic))
                            .all()
                            .get()
                            .get(topic)
                            .get("retention.ms")
                            .value())
                    .isEqualTo("86400000");
        }
    }

    private void move(KafkaClients from, KafkaClients to) throws Exception {
        write(from, PARTITIONS);
        run("1. Create the topic", from, to);
        run("2. Stop the producers and copy the records", from, to);
        assertThat(contents(to)).hasSameSizeAs(written).isEqualTo(contents(from));

        run("3. Move the producers", from, to);
        // The last partition has no record after the switch, so the reset finds none there.
        write(to, PARTITIONS - 1);
        process(from);
        assertThat(run("4. Let each group finish", from, to).lines())
                .filteredOn(line -> line.startsWith(GROUP))
                .map(line -> line.split(" +")[5])
                .containsExactly("0", "0", "0");
        run("5. Move each group", from, to);
        write(to, PARTITIONS);
        process(to);

        assertThat(processed).containsExactlyInAnyOrderElementsOf(written);
    }

    /** Each partition gets binary records, one of them without a key, and a tombstone. */
    private void write(KafkaClients clients, int partitions) throws Exception {
        try (KafkaProducer<byte[], byte[]> producer = clients.producer(Map.of())) {
            for (int i = 0; i < 3 * partitions; i++) {
                byte[] unique = (written.size() + EVERY_BYTE).getBytes(ISO_8859_1);
                var record = new ProducerRecord<>(TOPIC, i / 3, i % 3 == 0 ? null : unique, i % 3 == 1 ? null : unique);
                producer.send(record).get();
                written.add(text(record.partition(), record.key(), record.value()));
            }
        }
    }

    private void process(KafkaClients clients) {
        try (KafkaConsumer<byte[], byte[]> consumer =
                clients.consumer(Map.of("group.id", GROUP, "auto.offset.reset", "earliest"))) {
            consumer.subscribe(List.of(TOPIC));
            eventually(() -> {
                consumer.poll(Duration.ofMillis(200))
                        .forEach(record -> processed.add(text(record.partition(), record.key(), record.value())));
                assertThat(consumer.assignment()).hasSize(PARTITIONS);
                consumer.endOffsets(consumer.assignment())
                        .forEach((partition, end) ->
                                assertThat(consumer.position(partition)).isEqualTo(end));
            });
            consumer.commitSync();
        }
    }

    private static List<String> contents(KafkaClients clients) {
        return clients.readAll(TOPIC).stream()
                .sorted(Comparator.comparing(ConsumerRecord::partition))
                .map(record -> text(record.partition(), record.key(), record.value()))
                .toList();
    }

    private static String text(int partition, byte[] key, byte[] value) {
        return partition + " " + Arrays.toString(key) + " " + Arrays.toString(value);
    }

    private String run(String step, KafkaClients from, KafkaClients to) throws Exception {
        String commands = Manual.page("migrating.md").blocks(step).get(0);
        ProcessBuilder shell =
                new ProcessBuilder("bash", "-euo", "pipefail", "-c", commands).directory(directory.toFile());
        shell.environment()
                .putAll(Map.of(
                        "FROM", from.bootstrapServers(), "TO", to.bootstrapServers(), "TOPIC", TOPIC, "GROUP", GROUP));
        shell.environment().merge("PATH", directory.toString(), (path, tools) -> tools + File.pathSeparator + path);
        return CommandResult.of(shell).success();
    }

    private void installTools() throws IOException {
        for (KafkaProgram tool : KafkaProgram.values()) {
            String command = tool.with(List.of()).command().stream()
                    .map(word -> "'" + word.replace("'", "'\\''") + "'")
                    .collect(Collectors.joining(" "));
            Path script = directory.resolve(tool.name().toLowerCase(Locale.ROOT).replace('_', '-') + ".sh");
            Files.writeString(script, "#!/bin/sh\nexec " + command + " \"$@\"\n");
            Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
        }
    }
}
