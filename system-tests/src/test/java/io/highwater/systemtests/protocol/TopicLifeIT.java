package io.highwater.systemtests.protocol;

import static io.highwater.systemtests.protocol.TestTopic.batch;
import static io.highwater.systemtests.protocol.TestTopic.from;
import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.message.CreatePartitionsRequestData;
import org.apache.kafka.common.message.CreatePartitionsRequestData.CreatePartitionsAssignment;
import org.apache.kafka.common.message.CreatePartitionsRequestData.CreatePartitionsTopic;
import org.apache.kafka.common.message.CreatePartitionsResponseData;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopic;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DeleteTopicsResponseData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataRequestData.MetadataRequestTopic;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponsePartition;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ProtocolCluster.class)
class TopicLifeIT {
    private final Cluster cluster;
    private final RawClient client;

    TopicLifeIT(Cluster cluster) {
        this.cluster = cluster;
        this.client = cluster.connect(1);
    }

    @AfterEach
    void disconnect() throws IOException {
        client.close();
    }

    private static CreatePartitionsRequestData growth(String name, int count, Integer... replicasOfTheNewOne) {
        CreatePartitionsRequestData request = new CreatePartitionsRequestData().setTimeoutMs(30_000);
        request.topics()
                .add(new CreatePartitionsTopic()
                        .setName(name)
                        .setCount(count)
                        .setAssignments(
                                replicasOfTheNewOne.length == 0
                                        ? null
                                        : List.of(new CreatePartitionsAssignment()
                                                .setBrokerIds(List.of(replicasOfTheNewOne)))));
        return request;
    }

    private Errors errorOf(int version, CreatePartitionsRequestData request) throws IOException {
        return Errors.forCode(client.call(version, request, CreatePartitionsResponseData.class)
                .results()
                .get(0)
                .errorCode());
    }

    @Test
    void aNewPartitionIsShownAndTakesWritesAtOnce() throws Exception {
        TestTopic topic = cluster.newTopic(1);

        assertThat(errorOf(0, growth(topic.name(), 2, 1, 3, 2))).isEqualTo(Errors.NONE);
        assertThat(client.produce(13, topic.produce(1, batch("a"))).errorCode()).isZero();
        assertThat(errorOf(3, growth(topic.name(), 4))).isEqualTo(Errors.NONE);

        assertThat(client.metadataOf(topic.name()).partitions())
                .map(MetadataResponsePartition::leaderId)
                .containsExactlyInAnyOrder(1, 1, 2, 3);
    }

    @Test
    void aRefusedOrValidatedGrowthChangesNothing() throws Exception {
        String name = cluster.newTopic(2).name();
        CreatePartitionsRequestData twice = growth(name, 3);
        twice.topics().add(new CreatePartitionsTopic().setName(name).setCount(4));

        assertThat(errorOf(3, growth(name, 3).setValidateOnly(true))).isEqualTo(Errors.NONE);
        assertThat(errorOf(3, growth(name, 2))).isEqualTo(Errors.INVALID_PARTITIONS);
        assertThat(errorOf(3, growth(name, 3, 1, 2))).isEqualTo(Errors.INVALID_REPLICA_ASSIGNMENT);
        assertThat(errorOf(3, growth(Cluster.newName(), 3))).isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION);
        assertThat(errorOf(3, twice)).isEqualTo(Errors.INVALID_REQUEST);

        assertThat(client.metadataOf(name).partitions()).hasSize(2);
    }

    @Test
    void whatOneBrokerHasJustCreatedAnotherCanDelete() throws Exception {
        String name = Cluster.newName();
        CreateTopicsRequestData creation = new CreateTopicsRequestData();
        creation.topics()
                .add(new CreatableTopic().setName(name).setNumPartitions(1).setReplicationFactor((short) 1));
        DeleteTopicsRequestData deletion = new DeleteTopicsRequestData().setTopicNames(List.of(name));
        try (RawClient other = cluster.connect(2)) {
            for (int round = 0; round < 20; round++) {
                assertThat(client.call(7, creation, CreateTopicsResponseData.class)
                                .topics()
                                .find(name)
                                .errorCode())
                        .isZero();
                assertThat(other.call(5, deletion, DeleteTopicsResponseData.class)
                                .responses()
                                .find(name)
                                .errorCode())
                        .isZero();
            }
        }
    }

    /** Kafka finds a log by name, and so may answer INCONSISTENT_TOPIC_ID here. A log that is found by id cannot differ. */
    @Test
    void aFetchSessionOfADeletedTopicNeverReadsItsNamesake() throws Exception {
        TestTopic old = cluster.newTopic(1);
        int session = client.call(18, old.fetch(from(0, 0)).setSessionEpoch(0), FetchResponseData.class)
                .sessionId();
        cluster.admin().deleteTopics(List.of(old.name())).all().get();
        TestTopic namesake = new TestTopic(
                old.name(),
                cluster.admin()
                        .createTopics(List.of(new NewTopic(old.name(), Map.of(0, List.of(1, 2, 3)))))
                        .topicId(old.name())
                        .get());
        eventually(() -> assertThat(
                        client.produce(13, namesake.produce(0, batch("new"))).errorCode())
                .isZero());

        var fetched = client.fetch(18, old.fetch().setSessionId(session).setSessionEpoch(1));

        assertThat(fetched.errorCode()).isEqualTo(Errors.UNKNOWN_TOPIC_ID.code());
        assertThat(TestTopic.values(fetched)).isEmpty();
        assertThat(client.produce(13, old.produce(0, batch("old"))).errorCode())
                .isEqualTo(Errors.UNKNOWN_TOPIC_ID.code());
    }

    @Test
    void anInternalTopicIsMarkedAndOutOfClientsReach() throws Exception {
        String name = "__consumer_offsets";
        MetadataRequestData firstUse =
                new MetadataRequestData().setTopics(List.of(new MetadataRequestTopic().setName(name)));
        client.call(13, firstUse, MetadataResponseData.class);
        Admin admin = cluster.admin();
        eventually(() -> {
            assertThat(client.metadataOf(name).isInternal()).isTrue();
            TopicDescription described =
                    admin.describeTopics(List.of(name)).allTopicNames().get().get(name);
            assertThat(described.isInternal()).isTrue();
            assertThat(described.partitions()).hasSize(50);
        });
        TestTopic topic = new TestTopic(name, client.metadataOf(name).topicId());

        for (int version : List.of(3, 13)) {
            assertThat(client.produce(version, topic.produce(0, batch("a"))).errorCode())
                    .isEqualTo(Errors.INVALID_TOPIC_EXCEPTION.code());
        }
        assertThat(errorOf(3, growth(name, 51))).isEqualTo(Errors.INVALID_TOPIC_EXCEPTION);
        assertThatThrownBy(admin.deleteTopics(List.of(name)).all()::get)
                .hasCauseInstanceOf(InvalidTopicException.class);
        assertThat(admin.listTopics().names().get()).doesNotContain(name);
    }
}
