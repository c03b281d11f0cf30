package io.highwater.broker.groups;

/**
 * The transaction that a pending offset belongs to.
 *
 * @param number rises from each of the producer's transactions to the next
 */
public record Stager(long producerId, short producerEpoch, long number) {}
