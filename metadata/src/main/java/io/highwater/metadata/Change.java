package io.highwater.metadata;

import java.util.UUID;

/** One change to the cluster's metadata. Applying these is the only way in which an image changes. */
public sealed interface Change {

    /**
     * The first change of every cluster.
     *
     * @param historyId random, so that brokers can tell controllers that started again from nothing
     */
    record ClusterFormed(String clusterId, UUID historyId) implements Change {}

    record BrokerChanged(Broker broker, ChangeReason reason) implements Change {}

    record TopicCreated(Topic topic) implements Change {}

    record TopicDeleted(UUID topicId) implements Change {}

    record PartitionChanged(UUID topicId, Partition partition, ChangeReason reason) implements Change {}

    record ProducerIdsAllocated(long nextProducerId) implements Change {}
}
