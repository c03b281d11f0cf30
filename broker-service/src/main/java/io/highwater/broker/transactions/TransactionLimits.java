package io.highwater.broker.transactions;

/**
 * @param idExpiryMillis how long an unused transactional id is remembered
 * @param partitionBytes the memory that the ids of one partition of the coordinator's topic may take
 * @param maxPartitions of all the open transactions that one broker coordinates
 */
public record TransactionLimits(long maxTimeoutMillis, long idExpiryMillis, long partitionBytes, int maxPartitions) {}
