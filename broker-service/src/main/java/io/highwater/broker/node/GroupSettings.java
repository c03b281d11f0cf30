package io.highwater.broker.node;

import io.highwater.broker.groups.GroupLimits;
import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/** The group coordinator's settings. See {@link GroupLimits}. */
@ConfigurationProperties("highwater.groups")
public record GroupSettings(
        @DefaultValue("7d") Duration offsetRetention,
        @DefaultValue("10m") Duration expiryCheckInterval,
        @DefaultValue("4096") int maxOffsetMetadata,
        DataSize memory,
        @DefaultValue SessionSettings sessions) {

    public GroupSettings {
        BrokerSettings.require(
                offsetRetention.toSeconds() >= 1, "highwater.groups.offset-retention must be at least 1s.");
        BrokerSettings.require(
                expiryCheckInterval.toMillis() >= 100,
                "highwater.groups.expiry-check-interval must be at least 100ms.");
        BrokerSettings.require(maxOffsetMetadata >= 0, "highwater.groups.max-offset-metadata must not be negative.");
        BrokerSettings.require(memory.toMegabytes() >= 1, "highwater.groups.memory must be at least 1MB.");
    }

    GroupLimits limits() {
        return new GroupLimits(
                offsetRetention.toMillis(), expiryCheckInterval.toMillis(), maxOffsetMetadata, memory.toBytes());
    }
}
