package io.highwater.kit.controller;

import io.highwater.metadata.Broker;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One change to a broker, a topic, a partition or the cluster's policy. What does not apply to it is null.
 *
 * @param id rises with every event, and is the same on every controller
 * @param reason the name of a {@code ChangeReason}, or TOPIC_CREATED, SETTINGS_CHANGED, PARTITIONS_ADDED,
 *     TOPIC_DELETED, BROKER_REMOVED or POLICY_CHANGED
 * @param leader null for a partition that went offline, too
 * @param detail for people: the new settings, or the new number of partitions
 */
public record Event(
        long id,
        long timeMillis,
        String reason,
        @Nullable Integer broker,
        Broker.@Nullable State brokerState,
        @Nullable String topic,
        @Nullable Integer partition,
        @Nullable Integer leader,
        @Nullable Integer leaderEpoch,
        @Nullable List<Integer> isr,
        @Nullable String detail) {}
