package io.highwater.systemtests.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.message.ListOffsetsRequestData.ListOffsetsPartition;
import org.apache.kafka.common.message.ListOffsetsResponseData.ListOffsetsPartitionResponse;
import org.apache.kafka.common.message.OffsetForLeaderEpochRequestData;
import org.apache.kafka.common.message.OffsetForLeaderEpochRequestData.OffsetForLeaderPartition;
import org.apache.kafka.common.message.OffsetForLeaderEpochRequestData.OffsetForLeaderTopic;
import org.apache.kafka.common.message.OffsetForLeaderEpochResponseData;
import org.apache.kafka.common.message.OffsetForLeaderEpochResponseData.EpochEndOffset;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ProtocolCluster.class)
class OffsetsIT {
    private static final long NONE = -1;
    private static final int EMPTY_PARTITION = 1;

    private final Cluster cluster;
    private final TestTopic topic;
    private final RawClient leader;

    OffsetsIT(Cluster cluster) throws Exception {
        this.cluster = cluster;
        this.topic = cluster.newTopic(2, Map.of("retention.ms", "-1"));
        this.leader = cluster.connect(1);
        leader.produce(13, topic.produce(0, stamped(Compression.NONE, 100, 200)));
        leader.produce(13, topic.produce(0, stamped(Compression.lz4().build(), 150, 900, 900, 300)));
    }

    private static MemoryRecords stamped(Compression codec, long... timestamps) {
        return MemoryRecords.withRecords(
                codec,
                LongStream.of(timestamps)
                        .mapToObj(time -> new SimpleRecord(time, new byte[1]))
                        .toArray(SimpleRecord[]::new));
    }

    @AfterEach
    void disconnect() throws IOException {
        leader.close();
    }

    /** The offset, its timestamp and its epoch. */
    private List<Long> found(int version, int partition, long timestamp) throws IOException {
        ListOffsetsPartitionResponse reply = leader.listOffset(version, topic.offsetAt(partition, timestamp));
        assertThat(reply.errorCode()).isZero();
        return List.of(reply.offset(), reply.timestamp(), (long) reply.leaderEpoch());
    }

    private Errors errorOf(int version, ListOffsetsRequestData request) throws IOException {
        return Errors.forCode(leader.listOffset(version, request).errorCode());
    }

    @Test
    void everyVersionFindsBothEndsAndTimes() throws Exception {
        for (int version = 1; version <= 11; version++) {
            long epoch = version >= 4 ? 0 : NONE;
            assertThat(found(version, 0, -2)).containsExactly(0L, NONE, epoch);
            assertThat(found(version, 0, -1)).containsExactly(6L, NONE, epoch);
            assertThat(found(version, 0, 0)).containsExactly(0L, 100L, epoch);
            assertThat(found(version, 0, 150)).containsExactly(1L, 200L, epoch);
            assertThat(found(version, 0, 201)).containsExactly(3L, 900L, epoch);
            assertThat(found(version, 0, 901)).containsExactly(NONE, NONE, NONE);
        }
    }

    @Test
    void theSpecialTimestampsAreThoseOfALogWithoutTiers() throws Exception {
        assertThat(found(7, 0, -3)).containsExactly(3L, 900L, 0L);
        assertThat(found(8, 0, -4)).containsExactly(0L, NONE, 0L);
        assertThat(found(9, 0, -5)).containsExactly(NONE, NONE, NONE);
        assertThat(found(11, 0, -6)).containsExactly(NONE, NONE, NONE);

        assertThat(found(11, EMPTY_PARTITION, -2)).containsExactly(0L, NONE, 0L);
        assertThat(found(11, EMPTY_PARTITION, -1)).containsExactly(0L, NONE, 0L);
        assertThat(found(11, EMPTY_PARTITION, -3)).containsExactly(NONE, NONE, NONE);
        assertThat(found(11, EMPTY_PARTITION, 0)).containsExactly(NONE, NONE, NONE);
    }

    @Test
    void badLookupsAreRefused() throws Exception {
        ListOffsetsRequestData twice = topic.offsetAt(0, -1);
        twice.topics().get(0).partitions().add(new ListOffsetsPartition().setTimestamp(-2));
        ListOffsetsRequestData ahead = topic.offsetAt(0, -1);
        ahead.topics().get(0).partitions().get(0).setCurrentLeaderEpoch(9);

        assertThat(errorOf(11, twice)).isEqualTo(Errors.INVALID_REQUEST);
        assertThat(errorOf(11, ahead)).isEqualTo(Errors.UNKNOWN_LEADER_EPOCH);
        assertThat(errorOf(6, topic.offsetAt(0, -3))).isEqualTo(Errors.UNSUPPORTED_VERSION);
        assertThat(errorOf(11, topic.offsetAt(0, -7))).isEqualTo(Errors.UNSUPPORTED_VERSION);
        assertThat(errorOf(11, topic.offsetAt(2, -1))).isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION);
        assertThat(errorOf(11, TestTopic.unknown().offsetAt(0, -1))).isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION);
        try (RawClient follower = cluster.connect(2)) {
            assertThat(follower.listOffset(11, topic.offsetAt(0, -1)).errorCode())
                    .isEqualTo(Errors.NOT_LEADER_OR_FOLLOWER.code());
        }
    }

    @Test
    void anEpochEndsAtTheEndOfTheLogWhileItLasts() throws Exception {
        for (int version = 2; version <= 4; version++) {
            assertThat(endOfEpoch(version, new OffsetForLeaderPartition().setLeaderEpoch(0)))
                    .isEqualTo(new EpochEndOffset().setLeaderEpoch(0).setEndOffset(6));
        }
        assertThat(endOfEpoch(4, new OffsetForLeaderPartition().setPartition(EMPTY_PARTITION)))
                .isEqualTo(new EpochEndOffset()
                        .setPartition(EMPTY_PARTITION)
                        .setLeaderEpoch(0)
                        .setEndOffset(0));
        assertThat(endOfEpoch(4, new OffsetForLeaderPartition().setLeaderEpoch(1)))
                .isEqualTo(new EpochEndOffset());
        assertThat(endOfEpoch(4, new OffsetForLeaderPartition().setLeaderEpoch(-1)))
                .isEqualTo(new EpochEndOffset());
        assertThat(endOfEpoch(4, new OffsetForLeaderPartition().setCurrentLeaderEpoch(9))
                        .errorCode())
                .isEqualTo(Errors.UNKNOWN_LEADER_EPOCH.code());
        assertThat(endOfEpoch(4, new OffsetForLeaderPartition().setPartition(2)).errorCode())
                .isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION.code());
    }

    private EpochEndOffset endOfEpoch(int version, OffsetForLeaderPartition asked) throws IOException {
        OffsetForLeaderEpochRequestData request = new OffsetForLeaderEpochRequestData().setReplicaId(-1);
        request.topics().add(new OffsetForLeaderTopic().setTopic(topic.name()).setPartitions(List.of(asked)));
        return leader.call(version, request, OffsetForLeaderEpochResponseData.class)
                .topics()
                .find(topic.name())
                .partitions()
                .get(0);
    }
}
