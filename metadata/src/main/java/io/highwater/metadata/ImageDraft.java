package io.highwater.metadata;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** An image under change. It copies a topic's partitions once, however many of them change. */
final class ImageDraft {
    private final SortedMap<Integer, Broker> brokers;
    private final Map<UUID, Topic> topicsById;
    private final Map<String, UUID> topicIdsByName;
    private final Map<UUID, List<Partition>> changedPartitions = new HashMap<>();
    private Change.@Nullable ClusterFormed identity;
    private long nextProducerId;

    ImageDraft(
            Change.@Nullable ClusterFormed identity,
            SortedMap<Integer, Broker> brokers,
            Map<UUID, Topic> topicsById,
            Map<String, UUID> topicIdsByName,
            long nextProducerId) {
        this.identity = identity;
        this.brokers = new TreeMap<>(brokers);
        this.topicsById = new LinkedHashMap<>(topicsById);
        this.topicIdsByName = new HashMap<>(topicIdsByName);
        this.nextProducerId = nextProducerId;
    }

    void apply(Change change) {
        if (change instanceof Change.PartitionChanged changed) {
            changedPartitions
                    .computeIfAbsent(
                            changed.topicId(),
                            id -> new ArrayList<>(existing(id).partitions()))
                    .set(changed.partition().index(), changed.partition());
        } else if (change instanceof Change.BrokerChanged changed) {
            brokers.put(changed.broker().id(), changed.broker());
        } else if (change instanceof Change.TopicCreated created) {
            topicsById.put(created.topic().id(), created.topic());
            topicIdsByName.put(created.topic().name(), created.topic().id());
        } else if (change instanceof Change.TopicDeleted deleted) {
            topicIdsByName.remove(existing(deleted.topicId()).name());
            topicsById.remove(deleted.topicId());
            changedPartitions.remove(deleted.topicId());
        } else if (change instanceof Change.ProducerIdsAllocated allocated) {
            nextProducerId = allocated.nextProducerId();
        } else if (change instanceof Change.ClusterFormed formed) {
            identity = formed;
        } else {
            throw new IllegalArgumentException("No rule applies " + change);
        }
    }

    ClusterImage finish(long version) {
        changedPartitions.forEach((id, partitions) -> {
            Topic topic = existing(id);
            topicsById.put(id, new Topic(id, topic.name(), topic.configs(), partitions));
        });
        return new ClusterImage(version, identity, brokers, topicsById, topicIdsByName, nextProducerId);
    }

    private Topic existing(UUID id) {
        return Objects.requireNonNull(topicsById.get(id), () -> "A change names the unknown topic " + id);
    }
}
