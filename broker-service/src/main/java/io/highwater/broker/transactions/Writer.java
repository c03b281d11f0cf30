package io.highwater.broker.transactions;

/**
 * Whose transaction a write or an offset commit belongs to, as its request says.
 *
 * @param addsPartitions true under the newer protocol, in which writing to a partition adds it to the transaction
 */
public record Writer(String transactionalId, boolean addsPartitions) {}
