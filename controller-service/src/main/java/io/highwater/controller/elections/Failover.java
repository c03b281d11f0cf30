package io.highwater.controller.elections;

import io.highwater.metadata.Broker;
import io.highwater.metadata.Change;
import io.highwater.metadata.ChangeReason;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.Partition;
import io.highwater.metadata.PartitionId;
import io.highwater.metadata.Topic;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Carries a change of brokers, or a loss of data, through to every partition that it touches. */
public final class Failover {
    private Failover() {}

    /**
     * The changes of these brokers and of their partitions. Brokers that fail together are passed together, so that
     * all of them, and not just the last, stay eligible for election.
     */
    public static List<Change> ofBrokers(ClusterImage image, List<Change.BrokerChanged> changed) {
        List<Change> changes = new ArrayList<>(changed);
        Map<Integer, Broker> brokers = new HashMap<>(image.brokers());
        Map<Integer, ChangeReason> reasons = new HashMap<>();
        Set<Integer> wiped = new HashSet<>();
        for (Change.BrokerChanged change : changed) {
            Broker broker = change.broker();
            Broker old = brokers.put(broker.id(), broker);
            reasons.put(broker.id(), change.reason());
            if (old != null && !old.directoryId().equals(broker.directoryId())) {
                wiped.add(broker.id());
            }
        }
        Election election = new Election(brokers);
        for (Topic topic : image.topics()) {
            for (Partition partition : topic.partitions()) {
                partition.replicas().stream()
                        .filter(reasons::containsKey)
                        .findFirst()
                        .map(reasons::get)
                        .map(reason -> election.settle(topic, partition, wiped, false, reason))
                        .ifPresent(changes::add);
            }
        }
        return changes;
    }

    /** Partitions that are gone, or of which the broker has no replica, are passed over. */
    public static List<Change> ofDamage(ClusterImage image, int brokerId, List<PartitionId> damaged) {
        Election election = new Election(image.brokers());
        List<Change> changes = new ArrayList<>();
        for (PartitionId id : new LinkedHashSet<>(damaged)) {
            Topic topic = image.topic(id.topicId());
            Partition partition = image.partition(id);
            if (topic != null && partition != null && partition.replicas().contains(brokerId)) {
                changes.add(Objects.requireNonNull(
                        election.settle(topic, partition, Set.of(brokerId), true, ChangeReason.REPLICA_DAMAGED)));
            }
        }
        return changes;
    }
}
