package io.highwater.broker.wire.admin;

import static org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigType.BOOLEAN;
import static org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigType.INT;
import static org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigType.LIST;
import static org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigType.LONG;
import static org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigType.SHORT;
import static org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigType.STRING;

import io.highwater.broker.groups.classic.ClassicProtocol;
import io.highwater.broker.wire.api.KafkaSettings;
import io.highwater.broker.wire.groups.GroupServices;
import io.highwater.metadata.Broker;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.ClusterPolicy;
import io.highwater.metadata.Move;
import io.highwater.metadata.Throttle;
import io.highwater.metadata.settings.TopicSetting;
import io.highwater.metadata.settings.TopicSettings;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigSource;
import org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigType;
import org.jspecify.annotations.Nullable;

/** Those of Kafka's broker settings that have a true value here. Only the throttles can be changed while it runs. */
final class BrokerConfigs {
    /** Kafka's names for the defaults of topic settings. */
    private static final Map<String, TopicSetting> TOPIC_DEFAULTS = Map.ofEntries(
            Map.entry("compression.type", TopicSetting.COMPRESSION_TYPE),
            Map.entry("log.cleaner.delete.retention.ms", TopicSetting.DELETE_RETENTION_MS),
            Map.entry("log.cleaner.max.compaction.lag.ms", TopicSetting.MAX_COMPACTION_LAG_MS),
            Map.entry("log.cleaner.min.cleanable.ratio", TopicSetting.MIN_CLEANABLE_DIRTY_RATIO),
            Map.entry("log.cleaner.min.compaction.lag.ms", TopicSetting.MIN_COMPACTION_LAG_MS),
            Map.entry("log.cleanup.policy", TopicSetting.CLEANUP_POLICY),
            Map.entry("log.message.timestamp.after.max.ms", TopicSetting.MESSAGE_TIMESTAMP_AFTER_MAX_MS),
            Map.entry("log.message.timestamp.before.max.ms", TopicSetting.MESSAGE_TIMESTAMP_BEFORE_MAX_MS),
            Map.entry("log.message.timestamp.type", TopicSetting.MESSAGE_TIMESTAMP_TYPE),
            Map.entry("log.retention.bytes", TopicSetting.RETENTION_BYTES),
            Map.entry("log.retention.ms", TopicSetting.RETENTION_MS),
            Map.entry("log.roll.jitter.ms", TopicSetting.SEGMENT_JITTER_MS),
            Map.entry("log.roll.ms", TopicSetting.SEGMENT_MS),
            Map.entry("log.segment.bytes", TopicSetting.SEGMENT_BYTES),
            Map.entry("message.max.bytes", TopicSetting.MAX_MESSAGE_BYTES),
            Map.entry("min.insync.replicas", TopicSetting.MIN_INSYNC_REPLICAS),
            Map.entry("unclean.leader.election.enable", TopicSetting.UNCLEAN_LEADER_ELECTION_ENABLE));

    private BrokerConfigs() {}

    static List<DescribedConfig> of(Broker broker, KafkaSettings settings, GroupServices groups, ClusterImage image) {
        ClusterPolicy policy = image.policy();
        return Stream.of(
                        own(broker, settings),
                        throttles(image.throttle(broker.id())),
                        ofGroups(groups),
                        ofPolicy(policy),
                        topicDefaults(policy))
                .flatMap(configs -> configs)
                .sorted(Comparator.comparing(DescribedConfig::name))
                .toList();
    }

    static List<DescribedConfig> ofEveryGroup(GroupServices groups) {
        return List.of(consumerTimeout("consumer.session.timeout.ms", groups));
    }

    /** What to do instead of changing a setting. */
    static String remedy(String name) {
        if (Throttle.SETTINGS.contains(name)) {
            return "Set it for each broker by its id.";
        }
        TopicSetting setting = TOPIC_DEFAULTS.get(name);
        return setting == null
                ? "Brokers read their highwater.* settings when they start."
                : "Set " + setting.key() + " on each topic, or start the controllers with highwater.topic-defaults."
                        + setting.key() + ".";
    }

    private static Stream<DescribedConfig> own(Broker broker, KafkaSettings settings) {
        String listeners = new TreeMap<>(broker.addresses().listeners())
                .entrySet().stream()
                        .map(listener -> listener.getKey().toUpperCase(Locale.ROOT) + "://" + listener.getValue())
                        .collect(Collectors.joining(","));
        return Stream.of(
                fixed("advertised.listeners", listeners, LIST, "listeners"),
                fixed("broker.id", broker.id(), INT, "node-id"),
                fixed("broker.rack", broker.rack(), STRING, "rack"),
                fixed("connections.max.idle.ms", settings.idleTimeout().toMillis(), LONG, "kafka.idle-timeout"),
                fixed("fetch.max.bytes", settings.connectionMemory().toBytes(), INT, "kafka.connection-memory"),
                fixed("max.connections", settings.maxConnections(), INT, "kafka.max-connections"),
                fixed("node.id", broker.id(), INT, "node-id"),
                fixed("num.network.threads", broker.shards(), INT, "event-loops"),
                fixed("queued.max.request.bytes", settings.requestMemory().toBytes(), LONG, "kafka.request-memory"),
                fixed("socket.request.max.bytes", settings.maxRequestSize().toBytes(), INT, "kafka.max-request-size"));
    }

    private static Stream<DescribedConfig> throttles(Throttle throttle) {
        return Stream.of(
                throttle(Throttle.SEND_SETTING, throttle.sendBytesPerSecond(), "send"),
                throttle(Throttle.RECEIVE_SETTING, throttle.receiveBytesPerSecond(), "receive"));
    }

    private static DescribedConfig throttle(String name, @Nullable Long bytesPerSecond, String verb) {
        return new DescribedConfig(
                name,
                String.valueOf(bytesPerSecond == null ? Move.DEFAULT_BYTES_PER_SECOND : bytesPerSecond),
                LONG,
                bytesPerSecond == null ? ConfigSource.DEFAULT_CONFIG : ConfigSource.DYNAMIC_BROKER_CONFIG,
                false,
                "The bytes per second that this broker may " + verb + " to copy replicas that are being moved.");
    }

    private static Stream<DescribedConfig> ofGroups(GroupServices groups) {
        ClassicProtocol classic = groups.classic();
        return Stream.of(
                consumerTimeout("group.consumer.session.timeout.ms", groups),
                fixed(
                        "group.max.session.timeout.ms",
                        classic.maxSessionMillis(),
                        INT,
                        "groups.sessions.classic-max-timeout"),
                fixed(
                        "group.min.session.timeout.ms",
                        classic.minSessionMillis(),
                        INT,
                        "groups.sessions.classic-min-timeout"));
    }

    private static DescribedConfig consumerTimeout(String name, GroupServices groups) {
        return fixed(name, groups.consumer().sessionMillis(), INT, "groups.sessions.consumer-timeout");
    }

    private static Stream<DescribedConfig> ofPolicy(ClusterPolicy policy) {
        int factor = policy.defaultReplicationFactor();
        return Stream.of(
                fixed("auto.create.topics.enable", policy.autoCreateTopics(), BOOLEAN, "auto-create-topics"),
                fixed("default.replication.factor", factor, INT, "default-replication-factor"),
                fixed("delete.topic.enable", policy.deleteTopics(), BOOLEAN, "delete-topics"),
                fixed("num.partitions", policy.defaultPartitions(), INT, "default-partitions"),
                fixed("offsets.topic.replication.factor", factor, SHORT, "default-replication-factor"),
                fixed("transaction.state.log.replication.factor", factor, SHORT, "default-replication-factor"));
    }

    private static Stream<DescribedConfig> topicDefaults(ClusterPolicy policy) {
        TopicSettings defaults = TopicSettings.of(policy.topicDefaults(), policy.defaultReplicationFactor());
        return TOPIC_DEFAULTS.entrySet().stream().map(named -> {
            TopicSetting setting = named.getValue();
            return new DescribedConfig(
                    named.getKey(),
                    defaults.value(setting),
                    DescribedConfig.typeOf(setting),
                    policy.topicDefaults().containsKey(setting.key())
                            ? ConfigSource.STATIC_BROKER_CONFIG
                            : ConfigSource.DEFAULT_CONFIG,
                    true,
                    "The default for new topics. Set by highwater.topic-defaults." + setting.key() + ".");
        });
    }

    private static DescribedConfig fixed(String name, @Nullable Object value, ConfigType type, String setting) {
        return new DescribedConfig(
                name,
                value == null ? null : value.toString(),
                type,
                ConfigSource.STATIC_BROKER_CONFIG,
                true,
                "Set by highwater." + setting + ".");
    }
}
