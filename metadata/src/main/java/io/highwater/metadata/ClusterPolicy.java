package io.highwater.metadata;

import java.util.Map;
import java.util.TreeMap;

/**
 * What the cluster does with topics unless it is told otherwise. The active controller writes its own settings into
 * the metadata, and every service reads them there, so no two act on different ones.
 *
 * @param autoCreateTopics whether a topic is created on first use, for clients that allow it
 * @param topicDefaults topic settings, validated and in their canonical spelling
 */
public record ClusterPolicy(
        int defaultPartitions,
        int defaultReplicationFactor,
        int minReplicationFactor,
        boolean autoCreateTopics,
        boolean deleteTopics,
        Map<String, String> topicDefaults) {

    public static final ClusterPolicy DEFAULT = new ClusterPolicy(1, 3, 1, true, true, Map.of());

    public ClusterPolicy {
        topicDefaults = Map.copyOf(topicDefaults);
    }

    /** Under the names of the settings that it comes from. */
    public String summary() {
        return "default-partitions=" + defaultPartitions + ", default-replication-factor=" + defaultReplicationFactor
                + ", min-replication-factor=" + minReplicationFactor + ", auto-create-topics=" + autoCreateTopics
                + ", delete-topics=" + deleteTopics + ", topic-defaults=" + new TreeMap<>(topicDefaults);
    }
}
