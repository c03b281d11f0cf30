package io.highwater.systemtests.protocol;

import static io.highwater.systemtests.protocol.RawClient.partitions;
import static io.highwater.systemtests.protocol.TestTopic.batch;
import static io.highwater.systemtests.protocol.TestTopic.from;
import static io.highwater.systemtests.protocol.TestTopic.values;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchRequestData.FetchPartition;
import org.apache.kafka.common.message.FetchRequestData.ForgottenTopic;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.FetchResponseData.PartitionData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ProtocolCluster.class)
class FetchIT {
    private static final int PARTITIONS = 6;

    /** Longer than a read may take, so that a fetch which waits when it should not fails its test. */
    private static final int FOR_EVER_MILLIS = 300_000;

    private final Cluster cluster;
    private final TestTopic topic;
    private final RawClient consumer;
    private final RawClient producer;

    FetchIT(Cluster cluster) throws Exception {
        this.cluster = cluster;
        this.topic = cluster.newTopic(PARTITIONS);
        this.consumer = cluster.connect(1);
        this.producer = cluster.connect(1);
    }

    @AfterEach
    void disconnect() throws IOException {
        consumer.close();
        producer.close();
    }

    private void produce(int partition, String... values) throws IOException {
        assertThat(producer.produce(13, topic.produce(partition, batch(values))).errorCode())
                .isZero();
    }

    private FetchResponseData fetch(FetchRequestData request) throws IOException {
        return consumer.call(18, request, FetchResponseData.class);
    }

    private FetchRequestData fetchAll() {
        return topic.fetch(
                IntStream.range(0, PARTITIONS).mapToObj(i -> from(i, 0)).toArray(FetchPartition[]::new));
    }

    private Errors errorOf(int version, FetchRequestData request) throws IOException {
        PartitionData reply = consumer.fetch(version, request.setMaxWaitMs(FOR_EVER_MILLIS));
        assertThat(reply.records().sizeInBytes()).isZero();
        assertThat(reply.highWatermark()).isEqualTo(-1);
        return Errors.forCode(reply.errorCode());
    }

    @Test
    void everyVersionReadsInBothIsolationLevels() throws Exception {
        produce(0, "a");
        produce(0, "b", "c");
        for (int version = 4; version <= 18; version++) {
            for (byte isolation = 0; isolation <= 1; isolation++) {
                PartitionData reply =
                        consumer.fetch(version, topic.fetch(from(0, 2)).setIsolationLevel(isolation));

                assertThat(values(reply)).containsExactly("b", "c");
                assertThat(reply.highWatermark()).isEqualTo(3);
                assertThat(reply.lastStableOffset()).isEqualTo(3);
                assertThat(reply.logStartOffset()).isEqualTo(version >= 5 ? 0 : -1);
                assertThat(reply.abortedTransactions()).isEqualTo(isolation == 1 ? List.of() : null);
            }
        }
    }

    @Test
    void aLongPollEndsWhenARecordIsCommittedOrItsTimeIsUp() throws Exception {
        assertThat(values(consumer.fetch(18, topic.fetch(from(0, 0)).setMaxWaitMs(50))))
                .isEmpty();

        consumer.send(18, fetchAll().setMaxWaitMs(FOR_EVER_MILLIS));
        produce(4, "a");

        List<PartitionData> reply = partitions(consumer.receive(FetchResponseData.class));
        assertThat(reply).extracting(PartitionData::partitionIndex).containsExactly(0, 1, 2, 3, 4, 5);
        assertThat(values(reply.get(4))).containsExactly("a");
    }

    @Test
    void aLongPollWaitsForItsMinimumAcrossPartitions() throws Exception {
        produce(0, "x".repeat(1000));
        consumer.send(18, fetchAll().setMinBytes(3500).setMaxWaitMs(FOR_EVER_MILLIS));
        produce(1, "x".repeat(1000));
        produce(0, "x".repeat(1000));
        produce(5, "x".repeat(1000));

        assertThat(partitions(consumer.receive(FetchResponseData.class)))
                .flatMap(TestTopic::values)
                .hasSize(4);
    }

    @Test
    void onlyTheFirstBatchMayExceedTheLimits() throws Exception {
        for (int partition = 1; partition < PARTITIONS; partition++) {
            produce(partition, "first of " + partition);
            produce(partition, "second of " + partition);
        }

        assertThat(partitions(fetch(fetchAll().setMaxBytes(1))))
                .flatMap(TestTopic::values)
                .containsExactly("first of 1");
        assertThat(values(consumer.fetch(18, topic.fetch(from(2, 1).setPartitionMaxBytes(0)))))
                .containsExactly("second of 2");
    }

    @Test
    void aSessionReportsOnlyWhatChanged() throws Exception {
        FetchResponseData first = fetch(fetchAll().setSessionEpoch(0));
        int session = first.sessionId();
        assertThat(session).isNotZero();
        assertThat(partitions(first)).hasSize(PARTITIONS);
        assertThat(partitions(fetch(topic.fetch().setSessionId(session).setSessionEpoch(1))))
                .isEmpty();

        produce(3, "a");
        assertThat(partitions(fetch(
                        topic.fetch().setSessionId(session).setSessionEpoch(2).setMaxWaitMs(FOR_EVER_MILLIS))))
                .map(TestTopic::values)
                .containsExactly(List.of("a"));

        produce(2, "forgotten");
        FetchRequestData movedOn = topic.fetch(from(3, 1))
                .setForgottenTopicsData(
                        List.of(new ForgottenTopic().setTopicId(topic.id()).setPartitions(List.of(2))));
        assertThat(partitions(fetch(movedOn.setSessionId(session).setSessionEpoch(3))))
                .isEmpty();
    }

    @Test
    void aSessionServesItsPartitionsInTurn() throws Exception {
        for (int partition = 0; partition < PARTITIONS; partition++) {
            produce(partition, "of " + partition);
        }
        FetchResponseData reply = fetch(fetchAll().setSessionEpoch(0).setMaxBytes(1));
        Set<String> served = new HashSet<>();
        for (int epoch = 1; epoch <= PARTITIONS; epoch++) {
            reply = fetch(topic.fetch()
                    .setSessionId(reply.sessionId())
                    .setSessionEpoch(epoch)
                    .setMaxBytes(1));
            partitions(reply).forEach(partition -> served.addAll(values(partition)));
        }

        assertThat(served).hasSize(PARTITIONS);
    }

    @Test
    void aMisusedSessionIsRefused() throws Exception {
        int session = fetch(fetchAll().setSessionEpoch(0)).sessionId();

        assertThat(fetch(topic.fetch().setSessionId(session).setSessionEpoch(7)).errorCode())
                .isEqualTo(Errors.INVALID_FETCH_SESSION_EPOCH.code());
        assertThat(fetch(topic.fetch().setSessionId(session ^ 1).setSessionEpoch(1))
                        .errorCode())
                .isEqualTo(Errors.FETCH_SESSION_ID_NOT_FOUND.code());
        assertThat(consumer.call(12, topic.fetch().setSessionId(session).setSessionEpoch(1), FetchResponseData.class)
                        .errorCode())
                .isEqualTo(Errors.FETCH_SESSION_TOPIC_ID_ERROR.code());
        assertThat(fetch(topic.fetch().setSessionId(session).setSessionEpoch(-1))
                        .sessionId())
                .isZero();
        assertThat(fetch(topic.fetch().setSessionId(session).setSessionEpoch(1)).errorCode())
                .isEqualTo(Errors.FETCH_SESSION_ID_NOT_FOUND.code());
    }

    @Test
    void errorsAreAnsweredWithoutWaiting() throws Exception {
        produce(0, "a");

        assertThat(errorOf(18, topic.fetch(from(0, 2)))).isEqualTo(Errors.OFFSET_OUT_OF_RANGE);
        assertThat(errorOf(18, topic.fetch(from(0, -1)))).isEqualTo(Errors.OFFSET_OUT_OF_RANGE);
        assertThat(errorOf(18, topic.fetch(from(0, 1).setLastFetchedEpoch(9)))).isEqualTo(Errors.OFFSET_OUT_OF_RANGE);
        assertThat(errorOf(18, topic.fetch(from(0, 0).setCurrentLeaderEpoch(9))))
                .isEqualTo(Errors.UNKNOWN_LEADER_EPOCH);
        assertThat(errorOf(18, topic.fetch(from(PARTITIONS, 0)))).isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION);
        assertThat(errorOf(12, TestTopic.unknown().fetch(from(0, 0)))).isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION);
        assertThat(errorOf(13, TestTopic.unknown().fetch(from(0, 0)))).isEqualTo(Errors.UNKNOWN_TOPIC_ID);
    }

    @Test
    void aConsumerPastTheEndOfItsEpochIsToldWhereItEnded() throws Exception {
        produce(0, "a", "b");

        PartitionData reply = consumer.fetch(
                12, topic.fetch(from(0, 5).setLastFetchedEpoch(0)).setMaxWaitMs(FOR_EVER_MILLIS));

        assertThat(reply.errorCode()).isZero();
        assertThat(reply.divergingEpoch().epoch()).isZero();
        assertThat(reply.divergingEpoch().endOffset()).isEqualTo(2);
    }

    @Test
    void deletingATopicEndsItsLongPolls() throws Exception {
        consumer.send(18, topic.fetch(from(0, 0)).setMaxWaitMs(FOR_EVER_MILLIS));

        cluster.admin().deleteTopics(List.of(topic.name())).all().get();

        assertThat(partitions(consumer.receive(FetchResponseData.class)).get(0).errorCode())
                .isEqualTo(Errors.UNKNOWN_TOPIC_ID.code());
    }

    @Test
    void consumersThatStopReadingStallOnlyThemselves() throws Exception {
        for (int partition = 0; partition < PARTITIONS; partition++) {
            produce(partition, "x".repeat(1_000_000));
        }
        List<RawClient> stalled = new ArrayList<>();
        try {
            for (int i = 0; i < 40; i++) {
                stalled.add(cluster.connect(1));
                for (int request = 0; request < 10; request++) {
                    stalled.get(i).send(18, fetchAll().setMaxWaitMs(FOR_EVER_MILLIS));
                }
            }
            for (int offset = 1; offset <= 20; offset++) {
                produce(0, "live");
                assertThat(values(
                                consumer.fetch(18, topic.fetch(from(0, offset)).setMaxWaitMs(FOR_EVER_MILLIS))))
                        .containsExactly("live");
            }
        } finally {
            for (RawClient client : stalled) {
                client.close();
            }
        }
    }
}
