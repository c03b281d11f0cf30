package io.highwater.systemtests.formats;

import static io.highwater.systemtests.support.Eventually.eventually;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.metadata.access.AccessRules;
import io.highwater.metadata.access.User;
import io.highwater.systemtests.support.KafkaClients;
import io.highwater.systemtests.support.Rest;
import io.highwater.testkit.LocalCluster;
import io.highwater.testkit.TemporaryCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.util.FileSystemUtils;

/** Today's services on the files that each format version wrote. */
class StoredDataIT {
    static final String TAIL = "only in the journal";

    @Test
    void everyVersionOfEveryFormatHasAFixture() throws Exception {
        List<String> covered = new ArrayList<>();
        for (Fixture fixture : Fixture.all()) {
            covered.addAll(Files.readAllLines(fixture.formats()));
        }

        Formats.current().forEach((format, newest) -> {
            assertThat(newest).as(format).isPositive();
            IntStream.rangeClosed(1, newest)
                    .forEach(version -> assertThat(covered)
                            .as("the formats with a fixture; docs/storage.md says how to write one")
                            .contains(format + "=" + version));
        });
    }

    @ParameterizedTest
    @MethodSource("io.highwater.systemtests.formats.Fixture#all")
    void aClusterStartsOnAFixtureAndHasAllOfItsContent(Fixture fixture, @TempDir Path files) throws Exception {
        fixture.unpack(files);
        assertHasEveryKindOfFile(files);
        dropNewestSnapshot(files);
        List<String> expected = Files.readAllLines(fixture.content());
        Path backup = files.resolve(Fixture.BACKUP);
        List<String> topics =
                expected.stream().filter(line -> line.startsWith("topic ")).toList();
        assertThat(Content.topics(backup)).isEqualTo(topics);
        assertThat(Content.topics(files.resolve(Fixture.BROKER).resolve("metadata.json.gz")))
                .isEqualTo(topics);

        try (TemporaryCluster cluster = TemporaryCluster.start(Fixture.CLUSTER)) {
            restartOn(cluster, files, Content.image(backup).identity().clusterId());

            Path newBackup = files.resolve("new-backup");
            // The coordinators list nothing until they have loaded.
            eventually(() -> assertThat(Content.of(cluster, newBackup))
                    .containsExactlyElementsOf(expected.stream()
                            .filter(line -> !line.startsWith("event "))
                            .toList()));
            AccessRules access = Content.image(newBackup).access();
            assertThat(access.users())
                    .allMatch(user -> user.name().equals(User.ADMIN)
                            || Fixture.PASSWORDS.check(access, user.name(), Fixture.PASSWORD) != null)
                    .anyMatch(user -> user.name().equals(User.ADMIN));
            assertThat(Content.events(cluster))
                    .containsAll(expected.stream()
                            .filter(line -> line.startsWith("event "))
                            .toList());
            assertNothingHadToBeRebuilt(
                    cluster, files, Content.image(backup).topic("orders").id() + "-0");
            assertWritingGoesOn(KafkaClients.of(cluster));
        }
    }

    static void assertHasEveryKindOfFile(Path files) throws IOException {
        List<Path> all = filesIn(files);
        for (String kind : List.of(
                "\\.log",
                "\\.index",
                "\\.aborted",
                "\\.producers",
                "\\.start",
                "/catalog",
                "/scrub",
                "/log_inprogress_\\d+",
                "/snapshot\\.[0-9_]+")) {
            assertThat(all).as(kind).anyMatch(file -> file.toString().matches(".*" + kind));
        }
        List<Path> withTail = new ArrayList<>();
        for (Path file : all) {
            if (Files.readString(file, ISO_8859_1).contains(TAIL)) {
                withTail.add(file);
            }
        }
        assertThat(withTail).singleElement().asString().endsWith(".journal");
    }

    /** It may cover the whole log, and then no Raft entry would be read. */
    private static void dropNewestSnapshot(Path files) throws IOException {
        List<Path> snapshots = filesIn(files).stream()
                .filter(file -> file.toString().matches(".*/snapshot\\.[0-9_]+"))
                .sorted(Comparator.comparingLong(
                        file -> Long.parseLong(file.toString().replaceFirst(".*_", ""))))
                .toList();
        assertThat(snapshots).hasSizeGreaterThan(1);
        Path newest = snapshots.get(snapshots.size() - 1);
        Files.delete(newest);
        Files.deleteIfExists(Path.of(newest + ".md5"));
    }

    private static void restartOn(LocalCluster cluster, Path files, String clusterId) throws IOException {
        cluster.kill();
        cluster.broker(1).wipe();
        cluster.controller(1).wipe();
        FileSystemUtils.copyRecursively(
                files.resolve(Fixture.BROKER), cluster.broker(1).dataDirectory());
        FileSystemUtils.copyRecursively(
                files.resolve(Fixture.CONTROLLER), cluster.controller(1).dataDirectory());
        Path credentials = cluster.credentialsFile();
        Files.writeString(credentials, Files.readString(credentials).replaceFirst("(?<=cluster-id=).*", clusterId));
        cluster.up();
    }

    /** Indexes and snapshots that cannot be understood are made again, which no client would notice. */
    private static void assertNothingHadToBeRebuilt(LocalCluster cluster, Path files, String log) throws IOException {
        Rest broker = new Rest(cluster.broker(1).httpUri());
        long nowSeconds = System.currentTimeMillis() / 1000;
        eventually(() -> assertThat(meter(broker, "pass.ended")).isGreaterThanOrEqualTo(nowSeconds));
        assertThat(meter(broker, "flaws") + meter(broker, "rebuilt.files")).isZero();
        Path before = files.resolve(Fixture.BROKER).resolve(log);
        Path activeIndex = filesIn(before).stream()
                .filter(file -> file.toString().endsWith(".index"))
                .max(Comparator.naturalOrder())
                .orElseThrow();
        assertThat(filesIn(before))
                .filteredOn(file -> !file.toString().endsWith(".log"))
                .isNotEmpty()
                .allSatisfy(file -> {
                    Path kept = cluster.broker(1).dataDirectory().resolve(log).resolve(file.getFileName());
                    if (file.equals(activeIndex)) {
                        // It gains slots for the batches that were only in the journal.
                        assertThat(Files.readAllBytes(kept)).startsWith(Files.readAllBytes(file));
                    } else {
                        assertThat(kept).hasSameBinaryContentAs(file);
                    }
                });
    }

    private static long meter(Rest broker, String name) {
        return (long) broker.get("/actuator/metrics/highwater.scrub." + name)
                .expect(200)
                .at("/measurements/0/value")
                .asDouble();
    }

    private static void assertWritingGoesOn(KafkaClients clients) {
        try (KafkaProducer<byte[], byte[]> producer = clients.producer(Map.of("transactional.id", "aborts-last"))) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>("orders", 0, null, "new".getBytes(UTF_8)));
            producer.commitTransaction();
        }
        eventually(() -> {
            List<byte[]> values = new ArrayList<>();
            clients.readAll(
                    "orders", Map.of("isolation.level", "read_committed"), record -> values.add(record.value()));
            assertThat(values).contains("new".getBytes(UTF_8)).doesNotContain("taken back".getBytes(UTF_8));
        });
    }

    private static List<Path> filesIn(Path directory) throws IOException {
        try (Stream<Path> all = Files.walk(directory)) {
            return all.filter(Files::isRegularFile).toList();
        }
    }
}
