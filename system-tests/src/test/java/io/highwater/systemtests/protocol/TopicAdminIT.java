package io.highwater.systemtests.protocol;

import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableReplicaAssignment;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopic;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopicConfig;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.CreateTopicsResponseData.CreatableTopicResult;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DeleteTopicsRequestData.DeleteTopicState;
import org.apache.kafka.common.message.DeleteTopicsResponseData;
import org.apache.kafka.common.message.DeleteTopicsResponseData.DeletableTopicResult;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.DescribeConfigsRequestData.DescribeConfigsResource;
import org.apache.kafka.common.message.DescribeConfigsResponseData;
import org.apache.kafka.common.message.DescribeConfigsResponseData.DescribeConfigsResourceResult;
import org.apache.kafka.common.message.DescribeConfigsResponseData.DescribeConfigsResult;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ProtocolCluster.class)
class TopicAdminIT {
    private final Cluster cluster;
    private final RawClient client;
    private final String name = Cluster.newName();

    TopicAdminIT(Cluster cluster) {
        this.cluster = cluster;
        this.client = cluster.connect(3);
    }

    @AfterEach
    void disconnect() throws IOException {
        client.close();
    }

    private CreatableTopic topic(int partitions, int factor) {
        return new CreatableTopic().setName(name).setNumPartitions(partitions).setReplicationFactor((short) factor);
    }

    private static CreatableTopic with(String key, @Nullable String value, CreatableTopic topic) {
        topic.configs().add(new CreatableTopicConfig().setName(key).setValue(value));
        return topic;
    }

    private static CreatableTopic placed(int partition, List<Integer> brokers, CreatableTopic topic) {
        topic.assignments()
                .add(new CreatableReplicaAssignment()
                        .setPartitionIndex(partition)
                        .setBrokerIds(brokers));
        return topic;
    }

    private static CreateTopicsRequestData creation(CreatableTopic... topics) {
        CreateTopicsRequestData request = new CreateTopicsRequestData();
        Stream.of(topics).forEach(request.topics()::add);
        return request;
    }

    private CreatableTopicResult create(int version, CreateTopicsRequestData request) throws IOException {
        return client.call(version, request, CreateTopicsResponseData.class)
                .topics()
                .iterator()
                .next();
    }

    private Errors errorOf(CreatableTopic... topics) throws IOException {
        return Errors.forCode(create(7, creation(topics)).errorCode());
    }

    private DeletableTopicResult delete(DeleteTopicState... topics) throws IOException {
        DeleteTopicsRequestData request =
                new DeleteTopicsRequestData().setTimeoutMs(30_000).setTopics(List.of(topics));
        return client.call(6, request, DeleteTopicsResponseData.class)
                .responses()
                .iterator()
                .next();
    }

    private DescribeConfigsResult configs(int version, ConfigResource.Type type, String of, String key)
            throws IOException {
        DescribeConfigsRequestData request = new DescribeConfigsRequestData()
                .setResources(List.of(new DescribeConfigsResource()
                        .setResourceType(type.id())
                        .setResourceName(of)
                        .setConfigurationKeys(List.of(key))));
        return client.call(version, request, DescribeConfigsResponseData.class)
                .results()
                .get(0);
    }

    @Test
    void inEveryVersionTheAnsweringBrokerShowsACreationOrDeletionAtOnce() throws Exception {
        for (int version = 2; version <= 7; version++) {
            assertThat(create(version, creation(topic(2, 3))).errorCode()).isZero();
            assertThat(client.metadataOf(name).partitions()).hasSize(2);

            DeleteTopicsRequestData deletion = version - 1 < 6
                    ? new DeleteTopicsRequestData().setTopicNames(List.of(name))
                    : new DeleteTopicsRequestData().setTopics(List.of(new DeleteTopicState().setName(name)));
            DeleteTopicsResponseData deleted = client.call(version - 1, deletion, DeleteTopicsResponseData.class);
            assertThat(deleted.responses().find(name).errorCode()).isZero();
            assertThat(client.metadataOf(name).errorCode()).isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION.code());
        }
    }

    @Test
    void aCreationReportsTheDefaultsThatItTook() throws Exception {
        CreatableTopicResult created = create(7, creation(with("retention.ms", "60000", topic(-1, -1))));

        assertThat(created.numPartitions()).isEqualTo(1);
        assertThat(created.replicationFactor()).isEqualTo((short) 3);
        assertThat(created.configs())
                .map(config -> config.name() + "=" + config.value())
                .contains("retention.ms=60000", "min.insync.replicas=2", "cleanup.policy=delete");
        assertThat(errorOf(topic(1, 1))).isEqualTo(Errors.TOPIC_ALREADY_EXISTS);
        assertThat(delete(new DeleteTopicState().setTopicId(created.topicId())).name())
                .isEqualTo(name);
    }

    @Test
    void badCreationsAndDryRunsChangeNothing() throws Exception {
        assertThat(errorOf(topic(1, 1).setName("no spaces"))).isEqualTo(Errors.INVALID_TOPIC_EXCEPTION);
        assertThat(errorOf(topic(0, 1))).isEqualTo(Errors.INVALID_PARTITIONS);
        assertThat(errorOf(topic(1, 0))).isEqualTo(Errors.INVALID_REPLICATION_FACTOR);
        assertThat(errorOf(with("no.such.setting", "1", topic(1, 1)))).isEqualTo(Errors.INVALID_CONFIG);
        assertThat(errorOf(with("retention.ms", "soon", topic(1, 1)))).isEqualTo(Errors.INVALID_CONFIG);
        assertThat(errorOf(with("retention.ms", null, topic(1, 1)))).isEqualTo(Errors.INVALID_CONFIG);
        assertThat(errorOf(topic(1, 1), topic(2, 1))).isEqualTo(Errors.INVALID_REQUEST);
        assertThat(errorOf(placed(0, List.of(1), topic(1, 1)))).isEqualTo(Errors.INVALID_REQUEST);
        assertThat(errorOf(placed(1, List.of(1), topic(-1, -1)))).isEqualTo(Errors.INVALID_REPLICA_ASSIGNMENT);
        assertThat(errorOf(placed(0, List.of(1, 9), topic(-1, -1)))).isEqualTo(Errors.INVALID_REPLICA_ASSIGNMENT);
        assertThat(create(7, creation(topic(4, 2)).setValidateOnly(true)).numPartitions())
                .isEqualTo(4);

        assertThat(errorOf(topic(1, 1))).isEqualTo(Errors.NONE);
    }

    @Test
    void moreReplicasThanBrokersAreRefusedWithBothNumbers() {
        assertThatThrownBy(() -> cluster.admin()
                        .createTopics(List.of(new NewTopic(name, 1, (short) 4)))
                        .all()
                        .get())
                .cause()
                .isInstanceOf(InvalidReplicationFactorException.class)
                .hasMessageContainingAll("4", "3");
    }

    @Test
    void badDeletionsChangeNothing() throws Exception {
        TestTopic topic = cluster.newTopic(1);
        DeleteTopicState byName = new DeleteTopicState().setName(topic.name());

        assertThat(delete(new DeleteTopicState().setName(name)).errorCode())
                .isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION.code());
        assertThat(delete(new DeleteTopicState().setTopicId(Uuid.randomUuid())).errorCode())
                .isEqualTo(Errors.UNKNOWN_TOPIC_ID.code());
        assertThat(delete(new DeleteTopicState()).errorCode()).isEqualTo(Errors.INVALID_REQUEST.code());
        assertThat(delete(byName, byName.duplicate()).errorCode()).isEqualTo(Errors.INVALID_REQUEST.code());
        assertThat(delete(byName.duplicate().setTopicId(topic.id())).errorCode())
                .isEqualTo(Errors.INVALID_REQUEST.code());
        assertThat(delete(byName).errorCode()).isZero();
    }

    @Test
    void theAdminClientCreatesAndDeletesManyTopicsInOneCall() throws Exception {
        List<String> names =
                IntStream.range(0, 40).mapToObj(i -> name + "-" + i).toList();

        cluster.admin()
                .createTopics(names.stream()
                        .map(each -> new NewTopic(each, 1, (short) 1))
                        .toList())
                .all()
                .get();
        eventually(() -> assertThat(cluster.admin().listTopics().names().get()).containsAll(names));
        cluster.admin().deleteTopics(names).all().get();
        eventually(() -> assertThat(cluster.admin().listTopics().names().get()).doesNotContainAnyElementsOf(names));
    }

    @Test
    void theAdminClientSeesWhereEachSettingComesFrom() throws Exception {
        ConfigResource topic = new ConfigResource(
                ConfigResource.Type.TOPIC,
                cluster.newTopic(1, Map.of("retention.ms", "60000")).name());
        ConfigResource broker = new ConfigResource(ConfigResource.Type.BROKER, "2");

        Map<ConfigResource, Config> described =
                cluster.admin().describeConfigs(List.of(topic, broker)).all().get();

        assertThat(described.get(topic).get("retention.ms"))
                .extracting(ConfigEntry::value, ConfigEntry::source, ConfigEntry::type)
                .containsExactly("60000", ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG, ConfigEntry.ConfigType.LONG);
        assertThat(described.get(topic).get("max.message.bytes"))
                .extracting(ConfigEntry::value, ConfigEntry::isDefault)
                .containsExactly("1048588", true);
        assertThat(described.get(broker).get("node.id").value()).isEqualTo("2");
    }

    @Test
    void everyVersionDescribesTheSettingsThatWereAskedFor() throws Exception {
        TestTopic topic = cluster.newTopic(1);
        for (int version = 1; version <= 4; version++) {
            assertThat(configs(version, ConfigResource.Type.TOPIC, topic.name(), "cleanup.policy")
                            .configs())
                    .map(DescribeConfigsResourceResult::value)
                    .containsExactly("delete");
        }
        assertThat(configs(4, ConfigResource.Type.TOPIC, name, "k").errorCode())
                .isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION.code());
        assertThat(configs(4, ConfigResource.Type.TOPIC, "no spaces", "k").errorCode())
                .isEqualTo(Errors.INVALID_TOPIC_EXCEPTION.code());
        assertThat(configs(4, ConfigResource.Type.BROKER, "1", "k").errorCode())
                .isEqualTo(Errors.INVALID_REQUEST.code());
        assertThat(configs(4, ConfigResource.Type.BROKER, "", "k").errorCode()).isZero();
    }
}
