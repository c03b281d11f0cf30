package io.highwater.metadata;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A topic.
 *
 * @param configs only the settings that were given for it, validated and in their canonical spelling
 * @param partitions in order of index
 */
public record Topic(UUID id, String name, Map<String, String> configs, List<Partition> partitions) {
    public Topic {
        configs = Map.copyOf(configs);
        partitions = List.copyOf(partitions);
    }

    public int replicationFactor() {
        return partitions.get(0).replicas().size();
    }

    public @Nullable Partition partition(int index) {
        return index >= 0 && index < partitions.size() ? partitions.get(index) : null;
    }
}
