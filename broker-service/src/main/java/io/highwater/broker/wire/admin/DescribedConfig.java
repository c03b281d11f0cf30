package io.highwater.broker.wire.admin;

import io.highwater.metadata.Topic;
import io.highwater.metadata.settings.InternalTopics;
import io.highwater.metadata.settings.TopicSetting;
import io.highwater.metadata.settings.TopicSettings;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigSource;
import org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigType;
import org.jspecify.annotations.Nullable;

/** A setting as Kafka's tools are shown it. */
record DescribedConfig(
        String name,
        @Nullable String value,
        ConfigType type,
        ConfigSource source,
        boolean readOnly,
        String description) {

    static List<DescribedConfig> of(Topic topic) {
        TopicSettings settings = TopicSettings.of(topic);
        return Stream.of(TopicSetting.values())
                .map(setting -> new DescribedConfig(
                        setting.key(),
                        settings.value(setting),
                        typeOf(setting),
                        source(topic, setting.key()),
                        false,
                        setting.description()))
                .sorted(Comparator.comparing(DescribedConfig::name))
                .toList();
    }

    static ConfigType typeOf(TopicSetting setting) {
        return ConfigType.valueOf(setting.type().name());
    }

    private static ConfigSource source(Topic topic, String key) {
        if (topic.configs().containsKey(key)) {
            return ConfigSource.TOPIC_CONFIG;
        }
        if (!topic.defaults().containsKey(key)) {
            return ConfigSource.DEFAULT_CONFIG;
        }
        return InternalTopics.includes(topic.name()) ? ConfigSource.TOPIC_CONFIG : ConfigSource.STATIC_BROKER_CONFIG;
    }
}
