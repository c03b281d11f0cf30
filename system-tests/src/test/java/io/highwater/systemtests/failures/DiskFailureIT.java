package io.highwater.systemtests.failures;

import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.highwater.kit.isr.PartitionView;
import io.highwater.systemtests.support.IsrWatch;
import io.highwater.systemtests.support.KafkaClients;
import io.highwater.systemtests.support.Rest;
import io.highwater.systemtests.support.StoredLog;
import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import io.highwater.testkit.NodeProcess;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** These damage files, so they keep off the shared cluster. */
@HighwaterTest(shared = false)
class DiskFailureIT {
    private static final List<Integer> ALL = List.of(1, 2, 3);

    private LocalCluster cluster;
    private UUID topicId;
    private IsrWatch isr;
    private Load written;

    @BeforeEach
    void writeATopic(LocalCluster cluster) throws InterruptedException {
        this.cluster = cluster;
        Rest rest = Rest.of(cluster);
        String topic = rest.createTopic("disk", 1);
        topicId = rest.topicId(topic);
        isr = IsrWatch.of(cluster, topic);
        try (Load load = new Load(KafkaClients.of(cluster), topic, Map.of())) {
            load.awaitProgress();
            load.finish();
            load.assertNoWriteFailed();
            written = load;
        }
        isr.awaitIsr(ALL);
    }

    @Test
    void aFlippedBitInAnOldSegmentIsNeverServedAndIsRepairedFromThePeers() throws IOException {
        int preferred = isr.partition(0).replicas().get(0);
        NodeProcess broker = cluster.broker(preferred);
        broker.stop();
        try (RandomAccessFile file = new RandomAccessFile(segment(broker).toFile(), "rw")) {
            file.seek(file.length() / 2);
            int intact = file.read();
            file.seek(file.length() / 2);
            file.write(intact ^ 1);
        }
        assertThatThrownBy(() -> StoredLog.of(broker, topicId)).isInstanceOf(IOException.class);

        // A start does not read old segments, so the broker leads again, and a consumer runs into the damage.
        broker.start();
        eventually(() -> assertThat(isr.partition(0).leader()).isEqualTo(preferred));
        int epochBeforeReading = isr.partition(0).leaderEpoch();
        written.assertNothingLostOrDoubled();

        eventually(() -> assertThat(isr.partition(0).leaderEpoch()).isGreaterThan(epochBeforeReading));
        assertReplicasEndIdentical();
    }

    @Test
    void afterATotalOutageALeaderThatLostItsTailDoesNotLeadEvenIfItStartsFirst() throws IOException {
        int leader = isr.partition(0).leader();
        NodeProcess broker = cluster.broker(leader);
        long firstEpoch = Rest.of(cluster)
                .get("/api/v1/brokers/" + leader)
                .expect(200)
                .get("epoch")
                .asLong();
        eventually(() -> assertThat(segment(broker)).isNotEmptyFile());
        cluster.kill();
        cut(segment(broker), Files.size(segment(broker)) / 2);
        try (Stream<Path> files = Files.list(broker.dataDirectory())) {
            cut(
                    files.filter(file -> file.toString().endsWith(".journal"))
                            .findFirst()
                            .orElseThrow(),
                    0);
        }

        cluster.controller(1).start();
        cluster.admin().start();
        broker.launch();
        eventually(() -> {
            JsonNode registered =
                    Rest.of(cluster).get("/api/v1/brokers/" + leader).expect(200);
            assertThat(registered.get("epoch").asLong()).isGreaterThan(firstEpoch);
            assertThat(registered.get("state").asString()).isEqualTo("ACTIVE");
        });
        PartitionView waiting = isr.partition(0);
        assertThat(waiting.isr()).doesNotContain(leader);
        assertThat(waiting.elr()).doesNotContain(leader);
        cluster.up();

        written.assertNothingLostOrDoubled();
        assertReplicasEndIdentical();
    }

    @Test
    void aLoneControllerThatLostItsDiskMakesNoBrokerDeleteAnything() throws IOException {
        NodeProcess controller = cluster.controller(1);
        Path backup = controller.directory().resolve("backup");
        controller.kill();
        Files.move(controller.dataDirectory(), backup);

        controller.start();
        for (NodeProcess broker : cluster.brokers()) {
            eventually(() -> assertThat(broker.log()).contains("The controllers have started again from nothing"));
        }
        written.assertNothingLostOrDoubled();

        cluster.kill();
        StoredLog.assertIdentical(cluster.brokers(), topicId);
        controller.wipe();
        Files.move(backup, controller.dataDirectory());
        cluster.up();
        written.assertNothingLostOrDoubled();
    }

    private void assertReplicasEndIdentical() throws IOException {
        isr.awaitIsr(ALL);
        cluster.kill();
        StoredLog.assertIdentical(cluster.brokers(), topicId);
    }

    private Path segment(NodeProcess broker) {
        return broker.dataDirectory().resolve(topicId + "-0").resolve("0".repeat(20) + ".log");
    }

    private static void cut(Path file, long sizeBytes) throws IOException {
        try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
            open.setLength(sizeBytes);
        }
    }
}
