package io.highwater.broker.produce;

import io.highwater.broker.replication.Append;
import io.highwater.metadata.PartitionId;

/** Takes a request's transactional batches in place of the replicas, and lets through those that belong. */
@FunctionalInterface
public interface TransactionGate {
    /** Called on the partition's loop, in the order of the connection's requests. */
    void append(PartitionId partition, Append append);
}
