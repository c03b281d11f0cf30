package io.highwater.systemtests.protocol;

import static io.highwater.systemtests.protocol.RawClient.partitions;
import static io.highwater.systemtests.protocol.TestTopic.batch;
import static io.highwater.systemtests.protocol.TestTopic.from;
import static io.highwater.systemtests.protocol.TestTopic.values;
import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.highwater.systemtests.support.IsrWatch;
import io.highwater.systemtests.support.Rest;
import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.FetchResponseData.PartitionData;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What Kafka clients are told when a partition has changed its leader. */
@HighwaterTest
class LeaderChangeIT {
    private static final long LATEST = -1;

    private LocalCluster nodes;
    private Cluster cluster;

    @BeforeEach
    void connect(LocalCluster running) {
        nodes = running;
        cluster = new Cluster(running.bootstrapServers());
    }

    @AfterEach
    void disconnect() {
        cluster.close();
    }

    @Test
    void aClientInAnOldEpochIsFencedAndToldTheLeaderAndItsEpoch() throws Exception {
        TestTopic topic = cluster.newTopic(1);
        elect(topic, "{\"broker\":2}");

        try (RawClient deposed = cluster.connect(1);
                RawClient leader = cluster.connect(2)) {
            eventually(() -> assertThat(errorOfLatest(leader, 11, topic, 1)).isEqualTo(Errors.NONE));
            eventually(() -> assertThat(errorOfLatest(deposed, 11, topic, 1)).isEqualTo(Errors.NOT_LEADER_OR_FOLLOWER));
            assertThat(errorOfLatest(leader, 11, topic, 0)).isEqualTo(Errors.FENCED_LEADER_EPOCH);
            assertThat(errorOfLatest(leader, 11, topic, 2)).isEqualTo(Errors.UNKNOWN_LEADER_EPOCH);

            for (RawClient broker : List.of(deposed, leader)) {
                FetchResponseData reply =
                        broker.call(16, topic.fetch(from(0, 0).setCurrentLeaderEpoch(0)), FetchResponseData.class);
                PartitionData fenced = partitions(reply).get(0);
                assertThat(fenced.errorCode()).isEqualTo(Errors.FENCED_LEADER_EPOCH.code());
                assertThat(fenced.currentLeader().leaderId()).isEqualTo(2);
                assertThat(fenced.currentLeader().leaderEpoch()).isEqualTo(1);
                assertThat(reply.nodeEndpoints().find(2).port())
                        .isEqualTo(cluster.address(2).getPort());
            }

            var refused = deposed.produce(13, topic.produce(0, batch("late")));
            assertThat(refused.errorCode()).isEqualTo(Errors.NOT_LEADER_OR_FOLLOWER.code());
            assertThat(refused.currentLeader().leaderId()).isEqualTo(2);
            assertThat(refused.currentLeader().leaderEpoch()).isEqualTo(1);
        }
    }

    @Test
    void aNewLeaderNamesNoLatestOffsetUntilItsHighWatermarkHasReachedItsEpoch() throws Exception {
        TestTopic topic = cluster.newTopic(1, Map.of("min.insync.replicas", "3"));
        nodes.broker(3).kill();
        IsrWatch.of(nodes, topic.name()).awaitIsr(List.of(1, 2));
        write(1, topic, "uncommitted");
        elect(topic, "{\"broker\":2}");

        try (RawClient leader = cluster.connect(2)) {
            eventually(() -> assertThat(errorOfLatest(leader, 5, topic, -1)).isEqualTo(Errors.OFFSET_NOT_AVAILABLE));
            assertThat(errorOfLatest(leader, 4, topic, -1)).isEqualTo(Errors.LEADER_NOT_AVAILABLE);
            PartitionData pastTheWatermark = leader.fetch(16, topic.fetch(from(0, 1)));
            assertThat(pastTheWatermark.errorCode()).isZero();
            assertThat(pastTheWatermark.highWatermark()).isZero();
            assertThat(values(pastTheWatermark)).isEmpty();

            nodes.broker(3).start();
            eventually(() -> assertThat(
                            leader.listOffset(11, topic.offsetAt(0, LATEST)).offset())
                    .isEqualTo(1));
        }
    }

    @Test
    void theStockConsumerNoticesWhatAnUncleanElectionTookAway() throws Exception {
        TestTopic topic = cluster.newTopic(1, Map.of("min.insync.replicas", "1"));
        TopicPartition partition = new TopicPartition(topic.name(), 0);
        try (KafkaConsumer<byte[], byte[]> consumer = cluster.clients().consumer(Map.of("auto.offset.reset", "none"))) {
            consumer.assign(List.of(partition));
            consumer.seek(partition, 0);
            write(1, topic, "kept");
            readUpTo(consumer, partition, 1);
            IsrWatch.of(nodes, topic.name()).awaitIsr(List.of(1, 2, 3));
            nodes.broker(2).kill();
            nodes.broker(3).kill();
            IsrWatch.of(nodes, topic.name()).awaitIsr(List.of(1));
            write(1, topic, "lost", "lost too");
            readUpTo(consumer, partition, 3);

            nodes.broker(1).kill();
            nodes.broker(2).launch();
            elect(topic, "{\"broker\":2,\"unclean\":true}");
            write(2, topic, "new 1", "new 2", "new 3");

            eventually(() -> assertThatThrownBy(() -> consumer.poll(Duration.ofMillis(200)))
                    .isInstanceOfSatisfying(
                            LogTruncationException.class,
                            truncation -> assertThat(truncation.divergentOffsets())
                                    .hasEntrySatisfying(
                                            partition,
                                            end -> assertThat(end.offset()).isEqualTo(1))));
        }
    }

    private static void readUpTo(KafkaConsumer<byte[], byte[]> consumer, TopicPartition partition, long offset) {
        eventually(() -> {
            consumer.poll(Duration.ofMillis(200));
            assertThat(consumer.position(partition)).isEqualTo(offset);
        });
    }

    /** Writes one batch with acks=1, once the broker knows that it leads. */
    private void write(int broker, TestTopic topic, String... values) throws IOException {
        try (RawClient leader = cluster.connect(broker)) {
            eventually(() -> assertThat(errorOfLatest(leader, 11, topic, -1)).isEqualTo(Errors.NONE));
            assertThat(leader.produce(13, topic.produce(0, batch(values)).setAcks((short) 1))
                            .errorCode())
                    .isZero();
        }
    }

    /** An election is refused until the controller counts its candidate as live. */
    private void elect(TestTopic topic, String wish) {
        eventually(() -> Rest.of(nodes)
                .post("/api/v1/topics/" + topic.name() + "/partitions/0/election", wish)
                .expect(200));
    }

    private static Errors errorOfLatest(RawClient broker, int version, TestTopic topic, int leaderEpoch)
            throws IOException {
        ListOffsetsRequestData request = topic.offsetAt(0, LATEST);
        request.topics().get(0).partitions().get(0).setCurrentLeaderEpoch(leaderEpoch);
        return Errors.forCode(broker.listOffset(version, request).errorCode());
    }
}
