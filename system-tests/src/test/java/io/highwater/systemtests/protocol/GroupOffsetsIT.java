package io.highwater.systemtests.protocol;

import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListGroupsOptions;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.FindCoordinatorResponseData;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.OffsetCommitRequestData.OffsetCommitRequestPartition;
import org.apache.kafka.common.message.OffsetCommitRequestData.OffsetCommitRequestTopic;
import org.apache.kafka.common.message.OffsetCommitResponseData;
import org.apache.kafka.common.message.OffsetFetchRequestData;
import org.apache.kafka.common.message.OffsetFetchRequestData.OffsetFetchRequestGroup;
import org.apache.kafka.common.message.OffsetFetchRequestData.OffsetFetchRequestTopic;
import org.apache.kafka.common.message.OffsetFetchRequestData.OffsetFetchRequestTopics;
import org.apache.kafka.common.message.OffsetFetchResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ProtocolCluster.class)
class GroupOffsetsIT {
    private final String group = Cluster.newName();
    private final Cluster cluster;
    private final TestTopic topic;
    private RawClient client;
    private int coordinator;

    private record Fetched(Errors error, long offset, int leaderEpoch, String metadata) {}

    GroupOffsetsIT(Cluster cluster) throws Exception {
        this.cluster = cluster;
        topic = cluster.newTopic(2);
        client = cluster.connect(1);
        eventually(() -> {
            FindCoordinatorResponseData found =
                    client.call(0, new FindCoordinatorRequestData().setKey(group), FindCoordinatorResponseData.class);
            assertThat(found.errorCode()).isZero();
            coordinator = found.nodeId();
            client.close();
            client = cluster.connect(coordinator);
            assertThat(fetch(client, 10, topic).error()).isEqualTo(Errors.NONE);
        });
    }

    @AfterEach
    void disconnect() throws IOException {
        client.close();
    }

    private OffsetCommitRequestData commitOf(TestTopic where, long offset, String metadata, int... partitions) {
        OffsetCommitRequestTopic commits =
                new OffsetCommitRequestTopic().setName(where.name()).setTopicId(where.id());
        for (int partition : partitions) {
            commits.partitions()
                    .add(new OffsetCommitRequestPartition()
                            .setPartitionIndex(partition)
                            .setCommittedOffset(offset)
                            .setCommittedLeaderEpoch(3)
                            .setCommittedMetadata(metadata));
        }
        return new OffsetCommitRequestData().setGroupId(group).setTopics(List.of(commits));
    }

    private List<Errors> commit(int version, OffsetCommitRequestData request) throws IOException {
        return errors(client.call(version, request, OffsetCommitResponseData.class));
    }

    private static List<Errors> errors(OffsetCommitResponseData response) {
        return response.topics().get(0).partitions().stream()
                .map(partition -> Errors.forCode(partition.errorCode()))
                .toList();
    }

    private OffsetFetchRequestData fetchOf(TestTopic where, List<Integer> partitions) {
        OffsetFetchRequestTopics asked = new OffsetFetchRequestTopics()
                .setName(where.name())
                .setTopicId(where.id())
                .setPartitionIndexes(partitions);
        return new OffsetFetchRequestData()
                .setGroups(
                        List.of(new OffsetFetchRequestGroup().setGroupId(group).setTopics(List.of(asked))));
    }

    /** Partition 0. An error of the whole group comes without the other fields. */
    private Fetched fetch(RawClient from, int version, TestTopic where) throws IOException {
        if (version >= 8) {
            var answer = from.call(version, fetchOf(where, List.of(0)), OffsetFetchResponseData.class)
                    .groups()
                    .get(0);
            return answer.topics().stream()
                    .map(answered -> answered.partitions().get(0))
                    .map(p -> new Fetched(
                            Errors.forCode(p.errorCode()), p.committedOffset(), p.committedLeaderEpoch(), p.metadata()))
                    .findFirst()
                    .orElse(new Fetched(Errors.forCode(answer.errorCode()), -1, -1, ""));
        }
        OffsetFetchRequestData request = new OffsetFetchRequestData()
                .setGroupId(group)
                .setTopics(List.of(
                        new OffsetFetchRequestTopic().setName(where.name()).setPartitionIndexes(List.of(0))));
        OffsetFetchResponseData answer = from.call(version, request, OffsetFetchResponseData.class);
        return answer.topics().stream()
                .map(answered -> answered.partitions().get(0))
                .map(p -> new Fetched(
                        Errors.forCode(p.errorCode()), p.committedOffset(), p.committedLeaderEpoch(), p.metadata()))
                .findFirst()
                .orElse(new Fetched(Errors.forCode(answer.errorCode()), -1, -1, ""));
    }

    @Test
    void everyVersionFetchesWhatEveryVersionCommitted() throws IOException {
        for (int committing = 2; committing <= 10; committing++) {
            assertThat(commit(committing, commitOf(topic, committing, null, 0))).containsExactly(Errors.NONE);
            for (int fetching = 1; fetching <= 10; fetching++) {
                assertThat(fetch(client, fetching, topic))
                        .isEqualTo(new Fetched(Errors.NONE, committing, committing >= 6 && fetching >= 5 ? 3 : -1, ""));
            }
        }
    }

    @Test
    void aBrokerThatIsNotTheCoordinatorSaysSoInEveryVersionAndNeverThatThereIsNoOffset() throws IOException {
        try (RawClient other = cluster.connect(coordinator % 3 + 1)) {
            for (int version = 1; version <= 10; version++) {
                assertThat(fetch(other, version, topic).error()).isEqualTo(Errors.NOT_COORDINATOR);
            }
            assertThat(errors(other.call(10, commitOf(topic, 1, "", 0), OffsetCommitResponseData.class)))
                    .containsExactly(Errors.NOT_COORDINATOR);
        }
    }

    @Test
    void eachPartitionGetsItsOwnError() throws IOException {
        TestTopic unknown = TestTopic.unknown();

        assertThat(commit(10, commitOf(topic, 1, "x".repeat(4097), 2, 0)))
                .containsExactly(Errors.UNKNOWN_TOPIC_OR_PARTITION, Errors.OFFSET_METADATA_TOO_LARGE);
        assertThat(commit(9, commitOf(unknown, 1, "", 0))).containsExactly(Errors.UNKNOWN_TOPIC_OR_PARTITION);
        assertThat(commit(10, commitOf(unknown, 1, "", 0))).containsExactly(Errors.UNKNOWN_TOPIC_ID);
        assertThat(fetch(client, 9, unknown)).isEqualTo(new Fetched(Errors.NONE, -1, -1, ""));
        assertThat(fetch(client, 10, unknown).error()).isEqualTo(Errors.UNKNOWN_TOPIC_ID);
    }

    @Test
    void commitsThatAreSentWithoutWaitingTakeEffectInOrder() throws IOException {
        for (int offset = 1; offset <= 500; offset++) {
            client.send(10, commitOf(topic, offset, "", 0));
        }
        for (int offset = 1; offset <= 500; offset++) {
            assertThat(errors(client.receive(OffsetCommitResponseData.class))).containsExactly(Errors.NONE);
        }
        assertThat(fetch(client, 10, topic).offset()).isEqualTo(500);
    }

    @Test
    void aSmallRequestCannotAskForAHugeReply() throws IOException {
        commit(10, commitOf(topic, 1, "x".repeat(4096), 0));

        assertThat(client.call(10, fetchOf(topic, Collections.nCopies(100_000, 0)), OffsetFetchResponseData.class)
                        .groups())
                .map(answer -> Errors.forCode(answer.errorCode()))
                .containsExactly(Errors.INVALID_REQUEST);
    }

    @Test
    void theAdminClientListsAndDeletesOffsetsAndGroups() throws Exception {
        TopicPartition first = new TopicPartition(topic.name(), 0);
        TopicPartition second = new TopicPartition(topic.name(), 1);
        OffsetAndMetadata offset = new OffsetAndMetadata(5, "note");
        cluster.admin()
                .alterConsumerGroupOffsets(group, Map.of(first, offset, second, offset))
                .all()
                .get();
        cluster.admin().deleteConsumerGroupOffsets(group, Set.of(first)).all().get();

        assertThat(cluster.admin()
                        .listConsumerGroupOffsets(group)
                        .partitionsToOffsetAndMetadata()
                        .get())
                .isEqualTo(Map.of(second, offset));
        assertThat(listed(new ListGroupsOptions().inGroupStates(Set.of(GroupState.EMPTY))))
                .contains(group);
        assertThat(listed(new ListGroupsOptions().inGroupStates(Set.of(GroupState.STABLE))))
                .doesNotContain(group);
        assertThat(listed(new ListGroupsOptions().withTypes(Set.of(GroupType.CLASSIC))))
                .contains(group);
        assertThat(listed(new ListGroupsOptions().withTypes(Set.of(GroupType.CONSUMER))))
                .doesNotContain(group);

        cluster.admin().deleteConsumerGroups(List.of(group)).all().get();
        assertThat(listed(new ListGroupsOptions())).doesNotContain(group);
        assertThatThrownBy(cluster.admin().deleteConsumerGroups(List.of(group)).all()::get)
                .hasCauseInstanceOf(GroupIdNotFoundException.class);
    }

    private List<String> listed(ListGroupsOptions options) throws Exception {
        return cluster.admin().listGroups(options).all().get().stream()
                .map(GroupListing::groupId)
                .toList();
    }
}
