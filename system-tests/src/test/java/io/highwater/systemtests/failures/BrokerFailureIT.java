package io.highwater.systemtests.failures;

import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.highwater.metadata.status.OutOfSyncReason;
import io.highwater.systemtests.support.IsrWatch;
import io.highwater.systemtests.support.KafkaClients;
import io.highwater.systemtests.support.Rest;
import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import io.highwater.testkit.NodeProcess;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.NotEnoughReplicasException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

// Not the shared cluster: a wiped disk would leave other tests' single-replica topics offline for good.
@HighwaterTest(shared = false)
class BrokerFailureIT {
    private static final List<Integer> ALL = List.of(1, 2, 3);

    private LocalCluster cluster;
    private KafkaClients clients;
    private String topic;
    private IsrWatch isr;

    @BeforeEach
    void createTopic(LocalCluster cluster) {
        this.cluster = cluster;
        clients = KafkaClients.of(cluster);
        topic = Rest.of(cluster).createTopic("failure", 3);
        isr = IsrWatch.of(cluster, topic);
        isr.awaitIsr(ALL);
    }

    @Test
    void aLeaderKilledUnderLoadIsReplacedAndReturnsWithNothingLostOrDoubled() throws Exception {
        try (Load load = new Load(clients, topic, Map.of())) {
            load.awaitProgress();
            int leader = isr.partition(0).leader();

            cluster.broker(leader).kill();
            isr.awaitIsr(allBut(leader));
            assertThat(isr.partition(0).osr()).containsExactly(leader);
            assertThat(isr.partition(0).replicaStates())
                    .filteredOn(state -> state.broker() == leader)
                    .singleElement()
                    .satisfies(state -> assertThat(state.outOfSyncReason()).isEqualTo(OutOfSyncReason.BROKER_DOWN));
            load.awaitProgress();

            cluster.broker(leader).start();
            isr.awaitIsr(ALL);
            load.awaitProgress();

            load.finish();
            load.assertNoWriteFailed();
            load.assertNothingLostOrDoubled();
        }
    }

    @Test
    void aFrozenLeaderIsReplacedAndDoesNoHarmWhenItWakes() throws Exception {
        // The client would wait 30 s for the frozen broker's answer before asking another.
        try (Load load = new Load(clients, topic, Map.of("request.timeout.ms", 2000))) {
            load.awaitProgress();
            int leader = isr.partition(0).leader();

            cluster.broker(leader).freeze();
            isr.awaitIsr(allBut(leader));
            load.awaitProgress();

            cluster.broker(leader).thaw();
            isr.awaitIsr(ALL);
            load.awaitProgress();

            load.finish();
            load.assertNoWriteFailed();
            load.assertNothingLostOrDoubled();
        }
    }

    @Test
    void aLeaderThatIsStoppedCleanlyLosesNothingEvenWithAcksOne() throws Exception {
        try (Load load = new Load(clients, topic, Map.of("acks", "1"))) {
            load.awaitProgress();
            int leader = isr.partition(0).leader();

            cluster.broker(leader).stop();
            isr.awaitIsr(allBut(leader));
            load.awaitProgress();

            load.finish();
            load.assertNoWriteFailed();
            // An acks=1 record is acknowledged before it is committed, and readable only after.
            eventually(() -> assertThat(isr.partitions())
                    .allSatisfy(partition -> assertThat(partition.replicaStates())
                            .filteredOn(state -> partition.isr().contains(state.broker()))
                            .allSatisfy(state -> assertThat(state.logEndOffset())
                                    .isNotNull()
                                    .isEqualTo(partition.highWatermark()))));
            load.assertNothingLost();
        }
    }

    @Test
    void aFollowerThatLostItsDiskCopiesEverythingAndCanThenServeItAlone() throws Exception {
        try (Load load = new Load(clients, topic, Map.of())) {
            load.awaitProgress();
            int emptied = allBut(isr.partition(0).leader()).get(0);

            cluster.broker(emptied).kill();
            cluster.broker(emptied).wipe();
            cluster.broker(emptied).start();
            isr.awaitIsr(ALL);
            load.awaitProgress();
            load.finish();
            isr.awaitIsr(ALL);

            allBut(emptied).forEach(other -> cluster.broker(other).stop());
            isr.awaitIsr(List.of(emptied));
            load.assertNoWriteFailed();
            load.assertNothingLostOrDoubled();
        }
    }

    @Test
    void belowMinIsrWritesAreRefusedAndCommittedRecordsStayReadable() throws Exception {
        try (KafkaProducer<byte[], byte[]> producer = clients.producer(Map.of("retries", 0))) {
            producer.send(record("committed")).get();
            int leader = isr.partition(0).leader();
            List<NodeProcess> followers =
                    allBut(leader).stream().map(cluster::broker).toList();

            followers.forEach(NodeProcess::kill);
            isr.awaitIsr(List.of(leader));
            new IsrWatch(new Rest(cluster.broker(leader).httpUri()), topic).awaitIsr(List.of(leader));
            assertThatThrownBy(() -> producer.send(record("refused")).get())
                    .hasCauseInstanceOf(NotEnoughReplicasException.class);
            assertThat(values()).containsExactly("committed");

            cluster.up();
            isr.awaitIsr(ALL);
        }
        try (KafkaProducer<byte[], byte[]> producer = clients.producer(Map.of())) {
            producer.send(record("accepted")).get();
        }
        assertThat(values()).containsExactly("committed", "accepted");
    }

    @Test
    void afterEveryProcessIsKilledUnderLoadAllTopicsAndAcknowledgedRecordsAreThere() {
        Rest rest = Rest.of(cluster);
        List<String> topics = rest.get("/api/v1/topics").expect(200).findValuesAsString("name");
        Load load = new Load(clients, topic, Map.of());
        try (load) {
            load.awaitProgress();
            cluster.kill();
        }

        cluster.up();

        assertThat(rest.get("/api/v1/topics").expect(200).findValuesAsString("name"))
                .contains(topic)
                .isEqualTo(topics);
        load.assertNothingLostOrDoubled();
    }

    private ProducerRecord<byte[], byte[]> record(String value) {
        return new ProducerRecord<>(topic, 0, null, value.getBytes(StandardCharsets.UTF_8));
    }

    private List<String> values() {
        return clients.readAll(topic).stream()
                .map(record -> new String(record.value(), StandardCharsets.UTF_8))
                .toList();
    }

    private static List<Integer> allBut(int broker) {
        return ALL.stream().filter(other -> other != broker).toList();
    }
}
