package io.highwater.broker.node;

import io.highwater.broker.groups.classic.ClassicProtocol;
import io.highwater.broker.groups.consumer.ConsumerProtocol;
import java.time.Duration;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How long a silent member stays in its group.
 *
 * @param classicMinTimeout the least that a classic member may ask for
 * @param classicMaxTimeout the most that it may ask for
 * @param consumerTimeout for every member of the consumer protocol, where the broker decides
 */
public record SessionSettings(
        @DefaultValue("6s") Duration classicMinTimeout,
        @DefaultValue("30m") Duration classicMaxTimeout,
        @DefaultValue("45s") Duration consumerTimeout) {

    public SessionSettings {
        BrokerSettings.require(
                classicMinTimeout.toMillis() >= 1 && classicMinTimeout.compareTo(classicMaxTimeout) <= 0,
                "highwater.groups.sessions.classic-min-timeout must be from 1ms to classic-max-timeout.");
        BrokerSettings.require(
                consumerTimeout.toSeconds() >= 1, "highwater.groups.sessions.consumer-timeout must be at least 1s.");
    }

    ClassicProtocol classic() {
        return new ClassicProtocol(classicMinTimeout.toMillis(), classicMaxTimeout.toMillis());
    }

    ConsumerProtocol consumer() {
        return new ConsumerProtocol(consumerTimeout.toMillis());
    }
}
