package io.highwater.systemtests.runbook;

import static io.highwater.systemtests.support.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.highwater.systemtests.failures.Load;
import io.highwater.systemtests.support.IsrWatch;
import io.highwater.systemtests.support.KafkaClients;
import io.highwater.systemtests.support.Rest;
import io.highwater.testkit.ClusterOptions;
import io.highwater.testkit.NodeProcess;
import io.highwater.testkit.TemporaryCluster;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real brokers on disks that refuse a call or return other bytes. The small journal brings checkpoints on early. */
@Tag("monitoring")
class FailingDiskIT {
    private static final List<Integer> ALL = List.of(1, 2, 3);
    private static TemporaryCluster cluster;

    private String topic;
    private UUID topicId;
    private IsrWatch isr;

    @BeforeAll
    static void start() {
        cluster = TemporaryCluster.start(
                ClusterOptions.defaults().set("highwater.scrub.interval", "1s").set("highwater.journal-size", "4MB"));
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @BeforeEach
    void createTopic() {
        cluster.up();
        topic = Rest.of(cluster).createTopic("failing", 1);
        topicId = Rest.of(cluster).topicId(topic);
        isr = IsrWatch.of(cluster, topic);
        isr.awaitIsr(ALL);
    }

    /** Only the first call fails, so a broker that tried again would succeed. The journal's write is its sync. */
    @ParameterizedTest(name = "{0} of a {1} file, on the leader: {2}")
    @CsvSource({"'pwrite64,writev', .journal, true", "fdatasync, .log, false"})
    void oneFailedWriteOrSyncTakesTheBrokerOutOfItsIsrsAndLosesNothing(String call, String suffix, boolean onLeader)
            throws Exception {
        try (Load load = new Load(KafkaClients.of(cluster), topic, Map.of())) {
            load.awaitProgress();
            int id = onLeader ? isr.partition(0).leader() : follower();
            NodeProcess broker = cluster.broker(id);
            eventually(() -> assertThat(segment(broker)).exists());
            int logged = broker.log().length();

            Process tracer = failOnce(broker, call, suffix.equals(".log") ? segment(broker) : journal(broker));
            try {
                eventually(() -> assertThat(broker.isRunning()).isFalse());
            } finally {
                tracer.destroyForcibly().waitFor();
            }

            assertThat(broker.log().substring(logged)).contains("The broker stops", "Input/output error");
            isr.awaitIsr(ALL.stream().filter(other -> other != id).toList());
            load.awaitProgress();
            load.finish();
            load.assertNoWriteFailed();
            broker.start();
            load.assertNothingLostOrDoubled();
        }
        assertReplicasEndIdentical();
    }

    @Test
    void theScrubRepairsAFollowerAndALeaderThatNoClientReads() throws Exception {
        try (Load load = new Load(KafkaClients.of(cluster), topic, Map.of())) {
            load.awaitProgress();
            load.finish();
            for (int id : List.of(follower(), isr.partition(0).leader())) {
                NodeProcess broker = cluster.broker(id);
                long pid = broker.pid();
                eventually(() -> assertThat(segment(broker).toFile().length()).isGreaterThan(100_000));
                try (RandomAccessFile file =
                        new RandomAccessFile(segment(broker).toFile(), "rw")) {
                    file.seek(50_000);
                    int intact = file.read();
                    file.seek(50_000);
                    file.write(intact ^ 1);
                }

                eventually(() -> assertThat(broker.log())
                        .contains(
                                "The scrub has found that " + segment(broker),
                                "Repairing the damaged replica of " + topicId));
                isr.awaitIsr(ALL);
                eventually(() -> assertThat(new Rest(broker.httpUri())
                                .get("/actuator/prometheus")
                                .body())
                        .containsPattern("(?m)^highwater_scrub_flaws_total\\S* 1.0")
                        .containsPattern("(?m)^highwater_scrub_flawed_logs\\S* 0.0")
                        .containsPattern("(?m)^highwater_scrub_read_bytes_total\\S* [1-9]")
                        .containsPattern("(?m)^highwater_scrub_rebuilt_files_total")
                        .containsPattern("(?m)^highwater_scrub_pass_ended_seconds\\S* [1-9]"));
                assertThat(broker.pid()).isEqualTo(pid);
            }
            assertReplicasEndIdentical();
            load.assertNothingLostOrDoubled();
        }
    }

    /** Skips the test where tracing is not permitted. */
    private static Process failOnce(NodeProcess broker, String call, Path file) throws IOException {
        Process tracer = new ProcessBuilder(
                        "strace",
                        "--follow-forks",
                        "--output=/dev/null",
                        "--trace=" + call,
                        "--inject=" + call + ":error=EIO:when=1",
                        "--trace-path=" + file,
                        "--attach=" + broker.pid())
                .start();
        String first = String.valueOf(tracer.errorReader(UTF_8).readLine());
        assumeTrue(first.contains("attached"), () -> "This user cannot trace the broker: " + first);
        return tracer;
    }

    private int follower() {
        return isr.partition(0).leader() % ALL.size() + 1;
    }

    private void assertReplicasEndIdentical() {
        isr.awaitIsr(ALL);
        eventually(() -> {
            assertThat(segment(cluster.broker(1)))
                    .hasSameBinaryContentAs(segment(cluster.broker(2)))
                    .hasSameBinaryContentAs(segment(cluster.broker(3)));
        });
    }

    private Path segment(NodeProcess broker) {
        return broker.dataDirectory().resolve(topicId + "-0").resolve("0".repeat(20) + ".log");
    }

    private static Path journal(NodeProcess broker) throws IOException {
        try (Stream<Path> files = Files.list(broker.dataDirectory())) {
            return files.filter(file -> file.toString().endsWith(".journal"))
                    .findFirst()
                    .orElseThrow();
        }
    }
}
