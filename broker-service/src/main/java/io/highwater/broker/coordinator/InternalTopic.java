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

    /**
     * The partition whose leader coordinates the key; null until the topic exists. The mapping is part of the stored
     * format. It is the same as Kafka's, which some tools work out for themselves.
     */
    public @Nullable PartitionId partitionOf(ClusterImage image, String key) {
        Topic topic = image.topic(topicName);
        if (topic == null) {
            return null;
        }
        int hash = key.hashCode();
        int positive = hash == Integer.MIN_VALUE ? 0 : Math.abs(hash);
        return new PartitionId(topic.id(), positive % topic.partitions().size());
    }
}
