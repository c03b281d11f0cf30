package io.highwater.systemtests.protocol;

import static io.highwater.systemtests.protocol.TestTopic.batch;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp.OpType;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.SecurityDisabledException;
import org.apache.kafka.common.message.AlterConfigsRequestData;
import org.apache.kafka.common.message.AlterConfigsResponseData;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.DescribeConfigsRequestData.DescribeConfigsResource;
import org.apache.kafka.common.message.DescribeConfigsResponseData;
import org.apache.kafka.common.message.DescribeConfigsResponseData.DescribeConfigsResourceResult;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData.AlterConfigsResource;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData.AlterableConfig;
import org.apache.kafka.common.message.IncrementalAlterConfigsResponseData;
import org.apache.kafka.common.message.IncrementalAlterConfigsResponseData.AlterConfigsResourceResponse;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(ProtocolCluster.class)
class AlterConfigsIT {
    private final Cluster cluster;
    private final RawClient client;
    private final TestTopic topic;

    AlterConfigsIT(Cluster cluster) throws Exception {
        this.cluster = cluster;
        this.topic = cluster.newTopic(1, Map.of("retention.ms", "60000"));
        this.client = cluster.connect(1);
    }

    @AfterEach
    void disconnect() throws IOException {
        client.close();
    }

    private static AlterableConfig edit(OpType operation, String key, String value) {
        return new AlterableConfig()
                .setConfigOperation(operation.id())
                .setName(key)
                .setValue(value);
    }

    private static IncrementalAlterConfigsRequestData request(
            ConfigResource.Type type, String name, AlterableConfig... edits) {
        AlterConfigsResource resource =
                new AlterConfigsResource().setResourceType(type.id()).setResourceName(name);
        resource.configs().addAll(List.of(edits));
        IncrementalAlterConfigsRequestData request = new IncrementalAlterConfigsRequestData();
        request.resources().add(resource);
        return request;
    }

    private IncrementalAlterConfigsRequestData request(AlterableConfig... edits) {
        return request(ConfigResource.Type.TOPIC, topic.name(), edits);
    }

    private AlterConfigsResourceResponse send(int version, IncrementalAlterConfigsRequestData request)
            throws IOException {
        return client.call(version, request, IncrementalAlterConfigsResponseData.class)
                .responses()
                .get(0);
    }

    private void assertRefused(IncrementalAlterConfigsRequestData request, Errors error, String words)
            throws IOException {
        AlterConfigsResourceResponse response = send(1, request);
        assertThat(Errors.forCode(response.errorCode())).isEqualTo(error);
        assertThat(response.errorMessage()).contains(words);
    }

    /** The settings that the topic was given, as the broker that changed them shows them at once. */
    private Map<String, String> given() throws IOException {
        DescribeConfigsRequestData request = new DescribeConfigsRequestData()
                .setResources(List.of(new DescribeConfigsResource()
                        .setResourceType(ConfigResource.Type.TOPIC.id())
                        .setResourceName(topic.name())
                        .setConfigurationKeys(null)));
        return client.call(4, request, DescribeConfigsResponseData.class).results().get(0).configs().stream()
                .filter(config -> config.configSource() == ConfigSource.TOPIC_CONFIG.id() && !config.readOnly())
                .collect(Collectors.toMap(DescribeConfigsResourceResult::name, DescribeConfigsResourceResult::value));
    }

    @Test
    void settingsAreSetAppendedToSubtractedFromAndReset() throws Exception {
        send(0, request(edit(OpType.SET, "segment.ms", "70000"), edit(OpType.APPEND, "cleanup.policy", "compact")));
        assertThat(given())
                .isEqualTo(Map.of("retention.ms", "60000", "segment.ms", "70000", "cleanup.policy", "delete,compact"));

        send(1, request(edit(OpType.DELETE, "retention.ms", null), edit(OpType.SUBTRACT, "cleanup.policy", "delete")));
        assertThat(given()).isEqualTo(Map.of("segment.ms", "70000", "cleanup.policy", "compact"));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void theOlderApiReplacesAllSettings(int version) throws Exception {
        var resource = new AlterConfigsRequestData.AlterConfigsResource()
                .setResourceType(ConfigResource.Type.TOPIC.id())
                .setResourceName(topic.name());
        resource.configs()
                .add(new AlterConfigsRequestData.AlterableConfig()
                        .setName("segment.ms")
                        .setValue("70000"));
        AlterConfigsRequestData request = new AlterConfigsRequestData();
        request.resources().add(resource);

        client.call(version, request, AlterConfigsResponseData.class);

        assertThat(given()).isEqualTo(Map.of("segment.ms", "70000"));
    }

    @Test
    void theNextWriteIsJudgedByTheNewSettings() throws Exception {
        assertThat(client.produce(13, topic.produce(0, batch("no key"))).errorCode())
                .isZero();

        send(1, request(edit(OpType.SET, "cleanup.policy", "compact")));
        assertThat(client.produce(13, topic.produce(0, batch("no key"))).errorCode())
                .isEqualTo(Errors.INVALID_RECORD.code());

        send(1, request(edit(OpType.DELETE, "cleanup.policy", null), edit(OpType.SET, "max.message.bytes", "100")));
        assertThat(client.produce(13, topic.produce(0, batch("x".repeat(100)))).errorCode())
                .isEqualTo(Errors.MESSAGE_TOO_LARGE.code());
    }

    @Test
    void refusalsNameTheirCauseAndValidatingChangesNothing() throws Exception {
        AlterableConfig valid = edit(OpType.SET, "segment.ms", "70000");
        assertThat(send(1, request(valid.duplicate()).setValidateOnly(true)).errorCode())
                .isZero();
        assertRefused(request(valid.duplicate(), edit(OpType.SET, "nope", "1")), Errors.INVALID_CONFIG, "nope");
        assertRefused(request(edit(OpType.SET, "segment.ms", null)), Errors.INVALID_REQUEST, "segment.ms");
        assertRefused(request(valid.duplicate(), valid.duplicate()), Errors.INVALID_REQUEST, "twice");
        assertRefused(request(valid.duplicate().setConfigOperation((byte) 9)), Errors.INVALID_REQUEST, "9");
        assertRefused(
                request(ConfigResource.Type.TOPIC, "missing", valid.duplicate()),
                Errors.UNKNOWN_TOPIC_OR_PARTITION,
                "missing");
        assertRefused(
                request(ConfigResource.Type.BROKER, "", edit(OpType.SET, "log.retention.ms", "1")),
                Errors.INVALID_REQUEST,
                "highwater.topic-defaults.retention.ms");
        assertRefused(
                request(ConfigResource.Type.GROUP, "g", edit(OpType.SET, "consumer.session.timeout.ms", "50000")),
                Errors.INVALID_REQUEST,
                "consumer.session.timeout.ms");
        IncrementalAlterConfigsRequestData twice = request(valid.duplicate());
        twice.resources().add(twice.resources().iterator().next().duplicate());
        assertRefused(twice, Errors.INVALID_REQUEST, "more than once");

        assertThat(given()).isEqualTo(Map.of("retention.ms", "60000"));
    }

    @Test
    void aGroupShowsTheSettingsThatAllGroupsShare() throws Exception {
        ConfigResource group = new ConfigResource(ConfigResource.Type.GROUP, "any");
        Config shown =
                cluster.admin().describeConfigs(List.of(group)).all().get().get(group);
        assertThat(shown.get("consumer.session.timeout.ms"))
                .extracting(ConfigEntry::value, ConfigEntry::isReadOnly)
                .containsExactly("45000", true);
    }

    @Test
    void theAdminClientListsWhatHasSettingsAndFindsNoAclsOrReassignments() throws Exception {
        Admin admin = cluster.admin();
        assertThat(admin.listConfigResources().all().get())
                .contains(
                        new ConfigResource(ConfigResource.Type.TOPIC, topic.name()),
                        new ConfigResource(ConfigResource.Type.BROKER, "2"));
        assertThat(admin.listPartitionReassignments().reassignments().get()).isEmpty();
        assertThatThrownBy(admin.describeAcls(AclBindingFilter.ANY).values()::get)
                .hasCauseInstanceOf(SecurityDisabledException.class);
    }
}
