package io.highwater.broker.wire.admin;

import io.highwater.broker.wire.api.KafkaSettings;
import io.highwater.metadata.Broker;
import io.highwater.metadata.Topic;
import io.highwater.metadata.settings.TopicSetting;
import io.highwater.metadata.settings.TopicSettings;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigSource;
import org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigType;
import org.jspecify.annotations.Nullable;

/** A setting as Kafka's tools are shown it. */
record DescribedConfig(String name, @Nullable String value, ConfigType type, ConfigSource source, String description) {

    static List<DescribedConfig> of(Topic topic) {
        TopicSettings settings = TopicSettings.of(topic);
        return Stream.of(TopicSetting.values())
                .map(setting -> new DescribedConfig(
                        setting.key(),
                        settings.value(setting),
                        ConfigType.valueOf(setting.type().name()),
                        topic.configs().containsKey(setting.key())
                                ? ConfigSource.TOPIC_CONFIG
                                : ConfigSource.DEFAULT_CONFIG,
                        setting.description()))
                .sorted(Comparator.comparing(DescribedConfig::name))
                .toList();
    }

    /** Those of Kafka's broker settings that have a true value here. */
    static List<DescribedConfig> of(Broker broker, KafkaSettings settings) {
        String listeners = new TreeMap<>(broker.addresses().listeners())
                .entrySet().stream()
                        .map(listener -> listener.getKey().toUpperCase(Locale.ROOT) + "://" + listener.getValue())
                        .collect(Collectors.joining(","));
        return List.of(
                fixed("advertised.listeners", listeners, ConfigType.LIST, "listeners"),
                fixed(
                        "auto.create.topics.enable",
                        settings.autoCreateTopics(),
                        ConfigType.BOOLEAN,
                        "kafka.auto-create-topics"),
                fixed("broker.id", broker.id(), ConfigType.INT, "node-id"),
                fixed("broker.rack", broker.rack(), ConfigType.STRING, "rack"),
                fixed(
                        "connections.max.idle.ms",
                        settings.idleTimeout().toMillis(),
                        ConfigType.LONG,
                        "kafka.idle-timeout"),
                fixed(
                        "fetch.max.bytes",
                        settings.connectionMemory().toBytes(),
                        ConfigType.INT,
                        "kafka.connection-memory"),
                fixed("max.connections", settings.maxConnections(), ConfigType.INT, "kafka.max-connections"),
                fixed("node.id", broker.id(), ConfigType.INT, "node-id"),
                fixed("num.network.threads", broker.shards(), ConfigType.INT, "event-loops"),
                fixed(
                        "queued.max.request.bytes",
                        settings.requestMemory().toBytes(),
                        ConfigType.LONG,
                        "kafka.request-memory"),
                fixed(
                        "socket.request.max.bytes",
                        settings.maxRequestSize().toBytes(),
                        ConfigType.INT,
                        "kafka.max-request-size"),
                new DescribedConfig(
                        "delete.topic.enable", "true", ConfigType.BOOLEAN, ConfigSource.DEFAULT_CONFIG, "Always on."),
                topicDefault("log.cleanup.policy", TopicSetting.CLEANUP_POLICY),
                topicDefault("log.message.timestamp.type", TopicSetting.MESSAGE_TIMESTAMP_TYPE),
                topicDefault("log.segment.bytes", TopicSetting.SEGMENT_BYTES),
                topicDefault("message.max.bytes", TopicSetting.MAX_MESSAGE_BYTES),
                topicDefault("unclean.leader.election.enable", TopicSetting.UNCLEAN_LEADER_ELECTION_ENABLE));
    }

    private static DescribedConfig fixed(String name, @Nullable Object value, ConfigType type, String setting) {
        return new DescribedConfig(
                name,
                value == null ? null : value.toString(),
                type,
                ConfigSource.STATIC_BROKER_CONFIG,
                "Set by highwater." + setting + ".");
    }

    private static DescribedConfig topicDefault(String name, TopicSetting setting) {
        return new DescribedConfig(
                name,
                setting.defaultValue(),
                ConfigType.valueOf(setting.type().name()),
                ConfigSource.DEFAULT_CONFIG,
                "The default of the topic setting " + setting.key() + ".");
    }
}
