package io.highwater.systemtests.protocol;

import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.DescribeClusterRequestData;
import org.apache.kafka.common.message.DescribeClusterResponseData;
import org.apache.kafka.common.message.DescribeTopicPartitionsRequestData;
import org.apache.kafka.common.message.DescribeTopicPartitionsRequestData.TopicRequest;
import org.apache.kafka.common.message.DescribeTopicPartitionsResponseData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataRequestData.MetadataRequestTopic;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseBroker;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseTopic;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ProtocolCluster.class)
class MetadataIT {
    private final Cluster cluster;
    private final RawClient client;

    MetadataIT(Cluster cluster) {
        this.cluster = cluster;
        this.client = cluster.connect(2);
    }

    @AfterEach
    void disconnect() throws IOException {
        client.close();
    }

    private MetadataResponseData metadata(int version, MetadataRequestData request) throws IOException {
        return client.call(version, request, MetadataResponseData.class);
    }

    private MetadataResponseTopic describe(int version, MetadataRequestTopic topic) throws IOException {
        return metadata(version, new MetadataRequestData().setTopics(List.of(topic)))
                .topics()
                .iterator()
                .next();
    }

    @Test
    void everyVersionDescribesBrokersAndPartitions() throws Exception {
        TestTopic topic = cluster.newTopic(2);
        for (int version = 0; version <= 13; version++) {
            MetadataResponseData reply = metadata(
                    version,
                    new MetadataRequestData().setTopics(List.of(new MetadataRequestTopic().setName(topic.name()))));

            assertThat(reply.brokers().valuesList())
                    .extracting(MetadataResponseBroker::nodeId)
                    .containsExactlyInAnyOrder(1, 2, 3);
            assertThat(reply.brokers().find(3).port())
                    .isEqualTo(cluster.address(3).getPort());
            assertThat(reply.controllerId()).isIn(version >= 1 ? List.of(1, 2, 3) : List.of(-1));
            assertThat(reply.topics().find(topic.name()).topicId())
                    .isEqualTo(version >= 10 ? topic.id() : Uuid.ZERO_UUID);
            assertThat(reply.topics().find(topic.name()).partitions())
                    .hasSize(2)
                    .allSatisfy(partition -> {
                        assertThat(partition.errorCode()).isZero();
                        assertThat(partition.leaderId()).isEqualTo(1);
                        assertThat(partition.replicaNodes()).containsExactly(1, 2, 3);
                        assertThat(partition.isrNodes()).contains(1);
                    });
        }
    }

    @Test
    void anEmptyListMeansAllTopicsOnlyInTheFirstVersion() throws Exception {
        TestTopic topic = cluster.newTopic(1);

        assertThat(metadata(0, new MetadataRequestData()).topics().find(topic.name()))
                .isNotNull();
        assertThat(metadata(1, new MetadataRequestData()).topics().size()).isZero();
        assertThat(metadata(13, new MetadataRequestData().setTopics(null))
                        .topics()
                        .find(topic.name()))
                .isNotNull();
    }

    @Test
    void topicsAreFoundByIdFromVersionTwelve() throws Exception {
        TestTopic topic = cluster.newTopic(1);
        MetadataRequestTopic byId = new MetadataRequestTopic().setName(null).setTopicId(topic.id());

        assertThat(describe(12, byId).name()).isEqualTo(topic.name());
        assertThat(describe(11, byId).errorCode()).isEqualTo(Errors.INVALID_REQUEST.code());
        assertThat(describe(13, byId.setTopicId(Uuid.randomUuid())).errorCode())
                .isEqualTo(Errors.UNKNOWN_TOPIC_ID.code());
    }

    @Test
    void aTopicIsCreatedOnFirstUseOnlyIfTheClientAllowsItAndTheNameIsLegal() throws Exception {
        String forbidden = Cluster.newName();
        String allowed = Cluster.newName();
        assertThat(client.metadataOf(forbidden).errorCode()).isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION.code());
        assertThat(client.metadataOf("no spaces").errorCode()).isEqualTo(Errors.INVALID_TOPIC_EXCEPTION.code());
        assertThat(describe(13, new MetadataRequestTopic().setName("no spaces")).errorCode())
                .isEqualTo(Errors.INVALID_TOPIC_EXCEPTION.code());

        describe(13, new MetadataRequestTopic().setName(allowed));

        eventually(() -> assertThat(client.metadataOf(allowed).partitions())
                .singleElement()
                .satisfies(partition -> assertThat(partition.replicaNodes()).hasSize(3)));
        assertThat(client.metadataOf(forbidden).errorCode()).isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION.code());
    }

    @Test
    void everyOperationIsAllowed() throws Exception {
        MetadataRequestData request = new MetadataRequestData()
                .setTopics(List.of(
                        new MetadataRequestTopic().setName(cluster.newTopic(1).name())))
                .setIncludeClusterAuthorizedOperations(true)
                .setIncludeTopicAuthorizedOperations(true);

        MetadataResponseData reply = metadata(8, request);

        assertThat(reply.topics().iterator().next().topicAuthorizedOperations()).isEqualTo(3576);
        assertThat(reply.clusterAuthorizedOperations()).isEqualTo(8096);
    }

    @Test
    void everyVersionDescribesTheCluster() throws Exception {
        String clusterId = metadata(13, new MetadataRequestData()).clusterId();
        for (int version = 0; version <= 2; version++) {
            DescribeClusterResponseData reply =
                    client.call(version, new DescribeClusterRequestData(), DescribeClusterResponseData.class);

            assertThat(reply.clusterId()).isNotEmpty().isEqualTo(clusterId);
            assertThat(reply.brokers().size()).isEqualTo(3);
            assertThat(reply.brokers().find(reply.controllerId())).isNotNull();
        }
        DescribeClusterRequestData ofControllers = new DescribeClusterRequestData().setEndpointType((byte) 2);
        assertThat(client.call(2, ofControllers, DescribeClusterResponseData.class)
                        .errorCode())
                .isEqualTo(Errors.MISMATCHED_ENDPOINT_TYPE.code());
    }

    @Test
    void partitionsAreDescribedAPageAtATime() throws Exception {
        List<String> names = Stream.of(cluster.newTopic(4), cluster.newTopic(4))
                .map(TestTopic::name)
                .sorted()
                .toList();
        DescribeTopicPartitionsRequestData request =
                new DescribeTopicPartitionsRequestData().setResponsePartitionLimit(3);
        names.forEach(name -> request.topics().add(0, new TopicRequest().setName(name)));

        List<String> pages = new ArrayList<>();
        DescribeTopicPartitionsResponseData.Cursor next;
        do {
            DescribeTopicPartitionsResponseData page =
                    client.call(0, request, DescribeTopicPartitionsResponseData.class);
            pages.add(page.topics().stream()
                    .flatMap(topic -> topic.partitions().stream()
                            .map(partition -> names.indexOf(topic.name()) + "/" + partition.partitionIndex()))
                    .collect(Collectors.joining(" ")));
            next = page.nextCursor();
            if (next != null) {
                request.setCursor(new DescribeTopicPartitionsRequestData.Cursor()
                        .setTopicName(next.topicName())
                        .setPartitionIndex(next.partitionIndex()));
            }
        } while (next != null);

        assertThat(pages).containsExactly("0/0 0/1 0/2", "0/3 1/0 1/1", "1/2 1/3");
    }

    @Test
    void unknownTopicsAndStrayCursorsAreRefused() throws Exception {
        DescribeTopicPartitionsRequestData request = new DescribeTopicPartitionsRequestData()
                .setTopics(List.of(
                        new TopicRequest().setName("no spaces"), new TopicRequest().setName(Cluster.newName())));
        assertThat(client.call(0, request, DescribeTopicPartitionsResponseData.class)
                        .topics()
                        .valuesList())
                .map(topic -> Errors.forCode(topic.errorCode()))
                .containsExactly(Errors.INVALID_TOPIC_EXCEPTION, Errors.UNKNOWN_TOPIC_OR_PARTITION);

        request.setCursor(new DescribeTopicPartitionsRequestData.Cursor().setTopicName("other"));
        assertThat(client.call(0, request, DescribeTopicPartitionsResponseData.class)
                        .topics()
                        .valuesList())
                .map(topic -> Errors.forCode(topic.errorCode()))
                .containsExactly(Errors.INVALID_REQUEST, Errors.INVALID_REQUEST);
    }
}
