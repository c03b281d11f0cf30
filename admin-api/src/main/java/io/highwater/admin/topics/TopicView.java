package io.highwater.admin.topics;

import io.highwater.kit.isr.PartitionView;
import io.highwater.kit.isr.Survey;
import io.highwater.metadata.Topic;
import io.highwater.metadata.settings.InternalTopics;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/**
 * A topic as REST shows it.
 *
 * @param configs the settings that were given for it
 * @param defaults the defaults that it took over from the cluster; for all other settings it has Kafka's
 */
record TopicView(
        String name,
        UUID id,
        boolean internal,
        int replicationFactor,
        Map<String, String> configs,
        Map<String, String> defaults,
        List<PartitionView> partitions) {

    static TopicView of(Topic topic, Survey survey) {
        return new TopicView(
                topic.name(),
                topic.id(),
                InternalTopics.includes(topic.name()),
                topic.replicationFactor(),
                new TreeMap<>(topic.configs()),
                new TreeMap<>(topic.defaults()),
                survey.views(topic));
    }
}
