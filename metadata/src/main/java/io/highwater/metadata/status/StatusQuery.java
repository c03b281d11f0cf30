package io.highwater.metadata.status;

import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.PartitionId;
import io.highwater.metadata.Topic;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Which of its replicas a broker is to report.
 *
 * @param topics null for all
 */
public record StatusQuery(Scope scope, @Nullable List<Selection> topics) {
    /** Shows only that the broker's event loops turn. */
    public static final StatusQuery NOTHING = new StatusQuery(Scope.REPLICAS, List.of());

    public enum Scope {
        REPLICAS,
        /** Only those that lead. These also say how many markers end their logs, which takes a look at every producer. */
        LEADERS,
        /** Only leaders whose last stable offset is below their high watermark. */
        HELD_BACK,
        /** Only those that are damaged, and leaders with a follower that {@link ReplicaStatus.Follower#lags}. */
        DOUBTFUL
    }

    /** @param partitions null for all */
    public record Selection(UUID topicId, @Nullable List<Integer> partitions) {}

    /** @param topicId null for all topics */
    public static StatusQuery replicasOf(@Nullable UUID topicId) {
        return new StatusQuery(Scope.REPLICAS, topicId == null ? null : List.of(new Selection(topicId, null)));
    }

    public static StatusQuery of(Scope scope, Collection<PartitionId> partitions) {
        Map<UUID, List<Integer>> byTopic = new LinkedHashMap<>();
        partitions.forEach(id -> byTopic.computeIfAbsent(id.topicId(), topic -> new ArrayList<>())
                .add(id.index()));
        return new StatusQuery(
                scope,
                byTopic.entrySet().stream()
                        .map(topic -> new Selection(topic.getKey(), topic.getValue()))
                        .toList());
    }

    /** The partitions that it names, or null if it asks for all. */
    public @Nullable List<PartitionId> partitionsIn(ClusterImage image) {
        if (topics == null) {
            return null;
        }
        List<PartitionId> named = new ArrayList<>();
        for (Selection selection : topics) {
            Topic topic = image.topic(selection.topicId());
            if (selection.partitions() != null) {
                selection.partitions().forEach(index -> named.add(new PartitionId(selection.topicId(), index)));
            } else if (topic != null) {
                topic.partitions().forEach(partition -> named.add(new PartitionId(topic.id(), partition.index())));
            }
        }
        return named;
    }
}
