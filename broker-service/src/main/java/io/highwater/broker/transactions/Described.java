package io.highwater.broker.transactions;

import io.highwater.metadata.PartitionId;
import java.util.List;

/** @param partitions those of the transaction that still lack their marker */
public record Described(String transactionalId, Transaction transaction, List<PartitionId> partitions) {}
