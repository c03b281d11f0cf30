package io.highwater.broker.coordinator;

import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.PartitionId;
import io.highwater.metadata.Topic;
import io.highwater.metadata.settings.InternalTopics;
import org.jspecify.annotations.Nullable;

/** The compacted topic of one kind of coordinator, and how keys are spread over it. */
public enum InternalTopic {
    OFFSETS(InternalTopics.OFFSETS),
    TRANSACTIONS(InternalTopics.TRANSACTIONS);

    private final String topicName;

    InternalTopic(String topicName) {
        this.topicName = topicName;
    }

    public String topicName() {
        return topicName;
    }

    /** The partition whose leader coordinates the key; null until the topic exists. */
    public @Nullable PartitionId partitionOf(ClusterImage image, String key) {
        Topic topic = image.topic(topicName);
        if (topic == null) {
            return null;
        }
        return new PartitionId(
                topic.id(), InternalTopics.partitionOf(key, topic.partitions().size()));
    }
}
