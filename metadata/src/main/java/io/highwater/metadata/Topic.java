package io.highwater.metadata;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A topic.
 *
 * @param configs only the settings that were given for it, validated and in their canonical spelling
 * @param defaults the cluster's topic defaults as it took them over. A later change of those does not reach it
 * @param partitions in order of index
 */
public record Topic(
        UUID id, String name, Map<String, String> configs, Map<String, String> defaults, List<Partition> partitions) {
    public Topic {
        configs = Map.copyOf(configs);
        defaults = Map.copyOf(defaults);
        partitions = List.copyOf(partitions);
    }

    /** A topic that has Kafka's defaults. */
    public Topic(UUID id, String name, Map<String, String> configs, List<Partition> partitions) {
        this(id, name, configs, Map.of(), partitions);
    }

    public Topic withSettings(Map<String, String> newConfigs, Map<String, String> newDefaults) {
        return new Topic(id, name, newConfigs, newDefaults, partitions);
    }

    /** The fewest replicas that any partition has, or will have once its move has finished. Visits every partition. */
    public int replicationFactor() {
        return partitions.stream()
                .mapToInt(partition -> partition.targetReplicas().size())
                .min()
                .orElseThrow();
    }

    public @Nullable Partition partition(int index) {
        return index >= 0 && index < partitions.size() ? partitions.get(index) : null;
    }
}
