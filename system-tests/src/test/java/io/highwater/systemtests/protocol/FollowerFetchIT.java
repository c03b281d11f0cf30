package io.highwater.systemtests.protocol;

import static io.highwater.systemtests.protocol.RawClient.partitions;
import static io.highwater.systemtests.protocol.TestTopic.batch;
import static io.highwater.systemtests.protocol.TestTopic.from;
import static io.highwater.systemtests.protocol.TestTopic.values;
import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.FetchResponseData.PartitionData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Reading from the nearest follower. Broker N is in the rack {@code rack-N}. */
@ExtendWith(ProtocolCluster.class)
class FollowerFetchIT {
    private static final int FOR_EVER_MILLIS = 300_000;

    private final Cluster cluster;
    private final TestTopic topic;
    private final RawClient leader;
    private final RawClient follower;

    FollowerFetchIT(Cluster cluster) throws Exception {
        this.cluster = cluster;
        topic = cluster.newTopic(1);
        leader = cluster.connect(1);
        follower = cluster.connect(3);
        produce("a");
    }

    @AfterEach
    void disconnect() throws IOException {
        leader.close();
        follower.close();
    }

    @Test
    void theLeaderNamesTheFollowerAtOnceAndSendsNoRecords() throws Exception {
        for (int version : List.of(11, 18)) {
            PartitionData steered = leader.fetch(version, fetch(0, "rack-3"));
            assertThat(steered.errorCode()).isZero();
            assertThat(steered.preferredReadReplica()).isEqualTo(3);
            assertThat(values(steered)).isEmpty();
        }
        for (String rack : List.of("", "rack-1", "elsewhere")) {
            PartitionData served = leader.fetch(18, fetch(0, rack));
            assertThat(served.preferredReadReplica()).isEqualTo(-1);
            assertThat(values(served)).containsExactly("a");
        }
    }

    @Test
    void aFollowerAnswersALongPollInASessionWhenTheNextRecordIsCommitted() throws Exception {
        FetchResponseData first = follower.call(18, fetch(0, "rack-3").setSessionEpoch(0), FetchResponseData.class);
        assertThat(values(partitions(first).get(0))).containsExactly("a");

        follower.send(18, fetch(1, "rack-3").setSessionId(first.sessionId()).setSessionEpoch(1));
        produce("b");
        PartitionData next =
                partitions(follower.receive(FetchResponseData.class)).get(0);
        assertThat(values(next)).containsExactly("b");
        assertThat(next.highWatermark()).isEqualTo(2);
    }

    @Test
    void aFollowerChecksOffsetAndEpochAndSendsOlderClientsToTheLeader() throws Exception {
        assertThat(follower.fetch(18, fetch(2, "rack-3")).errorCode()).isEqualTo(Errors.OFFSET_OUT_OF_RANGE.code());
        assertThat(follower.fetch(18, topic.fetch(from(0, 0).setCurrentLeaderEpoch(1)))
                        .errorCode())
                .isEqualTo(Errors.UNKNOWN_LEADER_EPOCH.code());
        assertThat(follower.fetch(10, fetch(0, "")).errorCode()).isEqualTo(Errors.NOT_LEADER_OR_FOLLOWER.code());
    }

    @Test
    void theStockConsumerReadsFromTheFollowerInItsRack() throws Exception {
        TopicPartition partition = new TopicPartition(topic.name(), 0);
        try (KafkaConsumer<byte[], byte[]> consumer = cluster.clients().consumer(Map.of("client.rack", "rack-3"))) {
            consumer.assign(List.of(partition));
            consumer.seek(partition, 0);
            produce("b");
            List<Long> offsets = new ArrayList<>();
            eventually(() -> {
                consumer.poll(Duration.ofMillis(100)).forEach(record -> offsets.add(record.offset()));
                assertThat(offsets).containsExactly(0L, 1L);
            });
            assertThat(consumer.metrics().values())
                    .filteredOn(metric -> metric.metricName().name().equals("preferred-read-replica"))
                    .isNotEmpty()
                    .allMatch(metric -> metric.metricValue().equals(3));
        }
    }

    private FetchRequestData fetch(long offset, String rack) {
        return topic.fetch(from(0, offset)).setRackId(rack).setMaxWaitMs(FOR_EVER_MILLIS);
    }

    private void produce(String value) throws IOException {
        assertThat(leader.produce(13, topic.produce(0, batch(value))).errorCode())
                .isZero();
    }
}
