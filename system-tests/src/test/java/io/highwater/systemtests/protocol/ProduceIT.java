package io.highwater.systemtests.protocol;

import static io.highwater.systemtests.protocol.TestTopic.batch;
import static io.highwater.systemtests.protocol.TestTopic.from;
import static io.highwater.systemtests.protocol.TestTopic.records;
import static io.highwater.systemtests.protocol.TestTopic.values;
import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.message.ListOffsetsResponseData;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.ProduceResponseData.PartitionProduceResponse;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ProtocolCluster.class)
class ProduceIT {
    private final Cluster cluster;
    private final RawClient leader;
    private final TestTopic topic;

    ProduceIT(Cluster cluster) throws Exception {
        this.cluster = cluster;
        this.topic = cluster.newTopic(1, Map.of("max.message.bytes", "200000"));
        this.leader = cluster.connect(1);
    }

    @AfterEach
    void disconnect() throws IOException {
        leader.close();
    }

    private List<String> stored() throws IOException {
        return values(leader.fetch(18, topic.fetch(from(0, 0))));
    }

    private Errors errorOf(int version, ProduceRequestData request) throws IOException {
        return Errors.forCode(leader.produce(version, request).errorCode());
    }

    @Test
    void everyVersionAppends() throws Exception {
        for (int version = 3; version <= 13; version++) {
            PartitionProduceResponse reply = leader.produce(version, topic.produce(0, batch("v" + version)));

            assertThat(reply.errorCode()).isZero();
            assertThat(reply.baseOffset()).isEqualTo(version - 3);
            assertThat(reply.logAppendTimeMs()).isEqualTo(-1);
            assertThat(reply.logStartOffset()).isEqualTo(version >= 5 ? 0 : -1);
        }
        assertThat(stored()).hasSize(11).startsWith("v3").endsWith("v13");
    }

    @Test
    void pipelinedRequestsAreAppendedAndAnsweredInOrderWhateverTheirAcksAndCodec() throws Exception {
        List<String> sent = new ArrayList<>();
        Random random = new Random(1);
        for (int i = 0; i < 60; i++) {
            String value =
                    i + random.ints(i % 4 == 0 ? 2000 : 1).boxed().toList().toString();
            Compression codec = i % 4 == 0 ? Compression.gzip().build() : Compression.NONE;
            leader.send(
                    13,
                    topic.produce(0, MemoryRecords.withRecords(codec, records(value)))
                            .setAcks((short) (1 - i % 3)));
            sent.add(value);
        }
        leader.send(11, topic.offsetAt(0, -1));

        for (int i = 0; i < 60; i++) {
            if (i % 3 != 1) {
                assertThat(RawClient.only(leader.receive(ProduceResponseData.class))
                                .baseOffset())
                        .isEqualTo(i);
            }
        }
        ListOffsetsResponseData end = leader.receive(ListOffsetsResponseData.class);
        assertThat(end.topics().get(0).partitions().get(0).offset()).isEqualTo(60);
        assertThat(stored()).isEqualTo(sent);
    }

    @Test
    void recordsSentWithoutAcksAreKeptWhenTheProducerHangsUpAtOnce() throws Exception {
        try (RawClient hasty = cluster.connect(1)) {
            for (int i = 0; i < 200; i++) {
                hasty.send(13, topic.produce(0, batch("x".repeat(2000))).setAcks((short) 0));
            }
        }
        eventually(() -> assertThat(stored()).hasSize(200));
    }

    @Test
    void aRetriedBatchGetsItsFirstOffsetAndIsStoredOnce() throws Exception {
        long producer = newProducerId(5);
        leader.produce(13, topic.produce(0, sequenced(producer, 0, 0, "a", "b")));
        leader.produce(13, topic.produce(0, sequenced(producer, 0, 2, "c")));

        try (RawClient reconnected = cluster.connect(1)) {
            PartitionProduceResponse retry = reconnected.produce(13, topic.produce(0, sequenced(producer, 0, 2, "c")));
            assertThat(retry.errorCode()).isZero();
            assertThat(retry.baseOffset()).isEqualTo(2);
        }
        assertThat(stored()).containsExactly("a", "b", "c");
    }

    @Test
    void aGapInSequencesAndAnOldEpochAreRefused() throws Exception {
        long producer = newProducerId(0);
        assertThat(newProducerId(5)).isNotEqualTo(producer);
        leader.produce(13, topic.produce(0, sequenced(producer, 1, 0, "a")));

        assertThat(errorOf(13, topic.produce(0, sequenced(producer, 1, 2, "gap"))))
                .isEqualTo(Errors.OUT_OF_ORDER_SEQUENCE_NUMBER);
        assertThat(errorOf(13, topic.produce(0, sequenced(producer, 0, 1, "old"))))
                .isEqualTo(Errors.INVALID_PRODUCER_EPOCH);
        assertThat(stored()).containsExactly("a");
    }

    private long newProducerId(int version) {
        AtomicLong id = new AtomicLong();
        eventually(() -> {
            InitProducerIdResponseData reply = leader.call(
                    version,
                    new InitProducerIdRequestData().setTransactionalId(null),
                    InitProducerIdResponseData.class);
            assertThat(reply.errorCode()).isZero();
            assertThat(reply.producerEpoch()).isZero();
            id.set(reply.producerId());
        });
        return id.get();
    }

    private static MemoryRecords sequenced(long producer, int epoch, int sequence, String... values) {
        return MemoryRecords.withIdempotentRecords(
                Compression.NONE, producer, (short) epoch, sequence, records(values));
    }

    @Test
    void badBatchesAreRefusedAndChangeNothing() throws Exception {
        MemoryRecords flipped = batch("intact");
        flipped.buffer().put(flipped.sizeInBytes() - 2, (byte) '!');
        MemoryRecords one = batch("a");
        MemoryRecords two = MemoryRecords.readableRecords(ByteBuffer.allocate(2 * one.sizeInBytes())
                .put(one.buffer())
                .put(one.buffer())
                .flip());
        MemoryRecords zstd = MemoryRecords.withRecords(Compression.zstd().build(), records("a"));
        MemoryRecords future =
                MemoryRecords.withRecords(Compression.NONE, new SimpleRecord(Long.MAX_VALUE / 2, new byte[1]));

        assertThat(errorOf(13, topic.produce(0, flipped))).isEqualTo(Errors.CORRUPT_MESSAGE);
        assertThat(errorOf(13, topic.produce(0, batch("x".repeat(200_000))))).isEqualTo(Errors.MESSAGE_TOO_LARGE);
        assertThat(errorOf(13, topic.produce(0, two))).isEqualTo(Errors.INVALID_RECORD);
        assertThat(errorOf(13, topic.produce(0, MemoryRecords.EMPTY))).isEqualTo(Errors.INVALID_RECORD);
        assertThat(errorOf(13, topic.produce(0, future))).isEqualTo(Errors.INVALID_TIMESTAMP);
        assertThat(errorOf(6, topic.produce(0, zstd))).isEqualTo(Errors.UNSUPPORTED_COMPRESSION_TYPE);
        assertThat(errorOf(13, topic.produce(0, one).setAcks((short) 2))).isEqualTo(Errors.INVALID_REQUIRED_ACKS);
        assertThat(leader.produce(13, topic.produce(0, batch("first"))).baseOffset())
                .isZero();
    }

    @Test
    void aRefusalNamesItsCause() throws Exception {
        assertThat(leader.produce(13, topic.produce(0, batch("x".repeat(200_000))))
                        .errorMessage())
                .contains("max.message.bytes", "200000");
        assertThat(errorOf(13, topic.produce(0, null))).isEqualTo(Errors.INVALID_RECORD);
    }

    @Test
    void unknownTopicsAndPartitionsAreRefused() throws Exception {
        TestTopic unknown = TestTopic.unknown();

        assertThat(errorOf(12, unknown.produce(0, batch("a")))).isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION);
        assertThat(errorOf(13, unknown.produce(0, batch("a")))).isEqualTo(Errors.UNKNOWN_TOPIC_ID);
        assertThat(errorOf(13, topic.produce(1, batch("a")))).isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION);
        assertThat(errorOf(12, topic.produce(-1, batch("a")))).isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION);
    }

    @Test
    void aFollowerPointsToTheLeader() throws Exception {
        try (RawClient follower = cluster.connect(2)) {
            ProduceResponseData reply = follower.call(10, topic.produce(0, batch("a")), ProduceResponseData.class);

            assertThat(RawClient.only(reply).errorCode()).isEqualTo(Errors.NOT_LEADER_OR_FOLLOWER.code());
            assertThat(RawClient.only(reply).currentLeader().leaderId()).isEqualTo(1);
            assertThat(RawClient.only(reply).currentLeader().leaderEpoch()).isZero();
            assertThat(reply.nodeEndpoints().find(1).port())
                    .isEqualTo(cluster.address(1).getPort());
            assertThat(follower.produce(9, topic.produce(0, batch("a"))).errorCode())
                    .isEqualTo(Errors.NOT_LEADER_OR_FOLLOWER.code());
        }
    }

    @Test
    void anErrorWithoutAcksClosesTheConnection() throws Exception {
        try (RawClient follower = cluster.connect(2)) {
            follower.send(13, topic.produce(0, batch("a")).setAcks((short) 0));

            assertThat(follower.closedByBroker()).isTrue();
        }
    }
}
