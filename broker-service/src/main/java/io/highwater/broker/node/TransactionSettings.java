package io.highwater.broker.node;

import io.highwater.broker.transactions.TransactionLimits;
import io.highwater.metadata.settings.InternalTopics;
import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * @param maxTimeout the longest transaction.timeout.ms that a producer may ask for
 * @param idExpiry how long an unused transactional id is remembered
 * @param idMemory the heap that the cluster's transactional ids may take, on all coordinators together
 * @param maxPartitions of all the open transactions that one broker coordinates
 */
@ConfigurationProperties("highwater.transactions")
public record TransactionSettings(
        @DefaultValue("15m") Duration maxTimeout,
        @DefaultValue("7d") Duration idExpiry,
        DataSize idMemory,
        int maxPartitions) {

    public TransactionSettings {
        BrokerSettings.require(maxTimeout.toSeconds() >= 1, "highwater.transactions.max-timeout must be at least 1s.");
        BrokerSettings.require(idExpiry.toSeconds() >= 1, "highwater.transactions.id-expiry must be at least 1s.");
        BrokerSettings.require(maxPartitions >= 1, "highwater.transactions.max-partitions must be at least 1.");
        BrokerSettings.require(idMemory.toMegabytes() >= 1, "highwater.transactions.id-memory must be at least 1MB.");
    }

    TransactionLimits limits() {
        return new TransactionLimits(
                maxTimeout.toMillis(),
                idExpiry.toMillis(),
                idMemory.toBytes() / InternalTopics.PARTITIONS,
                maxPartitions);
    }
}
