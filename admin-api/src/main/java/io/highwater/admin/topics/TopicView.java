package io.highwater.admin.topics;

import io.highwater.kit.isr.PartitionView;
import io.highwater.kit.isr.Survey;
import io.highwater.metadata.Topic;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/** @param configs the settings that were given for it; the others have their defaults */
record TopicView(
        String name, UUID id, int replicationFactor, Map<String, String> configs, List<PartitionView> partitions) {
    static TopicView of(Topic topic, Survey survey) {
        return new TopicView(
                topic.name(),
                topic.id(),
                topic.replicationFactor(),
                new TreeMap<>(topic.configs()),
                survey.views(topic));
    }
}
