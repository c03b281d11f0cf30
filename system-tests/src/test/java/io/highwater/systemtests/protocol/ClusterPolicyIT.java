package io.highwater.systemtests.protocol;

import static io.highwater.systemtests.protocol.TestTopic.batch;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.highwater.systemtests.support.Rest;
import io.highwater.testkit.ClusterOptions;
import io.highwater.testkit.TemporaryCluster;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TopicDeletionDisabledException;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DeleteTopicsResponseData;
import org.apache.kafka.common.message.DeleteTopicsResponseData.DeletableTopicResult;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataRequestData.MetadataRequestTopic;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseTopic;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class ClusterPolicyIT {

    @Test
    void brokersAndTheAdminApiActOnTheControllersSettings() throws Exception {
        ClusterOptions options = ClusterOptions.defaults()
                .set("highwater.auto-create-topics", "false")
                .set("highwater.delete-topics", "false")
                .set("highwater.min-replication-factor", "3")
                .set("highwater.topic-defaults.max.message.bytes", "100");
        try (TemporaryCluster processes = TemporaryCluster.start(options);
                Cluster cluster = new Cluster(processes.bootstrapServers());
                RawClient client = cluster.connect(1)) {
            Admin admin = cluster.admin();
            TestTopic topic = cluster.newTopic(1);

            assertThat(client.produce(13, topic.produce(0, batch("x".repeat(100))))
                            .errorCode())
                    .isEqualTo(Errors.MESSAGE_TOO_LARGE.code());
            ConfigResource ofTopic = new ConfigResource(ConfigResource.Type.TOPIC, topic.name());
            ConfigResource ofBroker = new ConfigResource(ConfigResource.Type.BROKER, "2");
            Map<ConfigResource, Config> shown =
                    admin.describeConfigs(List.of(ofTopic, ofBroker)).all().get();
            assertThat(List.of(
                            shown.get(ofTopic).get("max.message.bytes"),
                            shown.get(ofBroker).get("message.max.bytes")))
                    .extracting(ConfigEntry::value, ConfigEntry::source)
                    .containsOnly(tuple("100", ConfigEntry.ConfigSource.STATIC_BROKER_CONFIG));

            MetadataRequestData firstUse =
                    new MetadataRequestData().setTopics(List.of(new MetadataRequestTopic().setName("missing")));
            assertThat(client.call(13, firstUse, MetadataResponseData.class).topics())
                    .map(MetadataResponseTopic::errorCode)
                    .containsExactly(Errors.UNKNOWN_TOPIC_OR_PARTITION.code());
            assertThatThrownBy(admin.createTopics(List.of(new NewTopic("thin", 1, (short) 2)))
                            .all()::get)
                    .hasCauseInstanceOf(PolicyViolationException.class);

            assertThatThrownBy(admin.deleteTopics(List.of(topic.name())).all()::get)
                    .hasCauseInstanceOf(TopicDeletionDisabledException.class);
            DeleteTopicsRequestData older = new DeleteTopicsRequestData().setTopicNames(List.of(topic.name()));
            assertThat(client.call(2, older, DeleteTopicsResponseData.class).responses())
                    .map(DeletableTopicResult::errorCode)
                    .containsExactly(Errors.INVALID_REQUEST.code());
            assertThat(Rest.of(processes)
                            .delete("/api/v1/topics/" + topic.name())
                            .status())
                    .isEqualTo(403);
        }
    }
}
