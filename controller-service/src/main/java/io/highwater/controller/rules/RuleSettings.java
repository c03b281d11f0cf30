package io.highwater.controller.rules;

import io.highwater.controller.topics.TopicLimits;
import io.highwater.metadata.ClusterPolicy;

/**
 * What the rules are told when a controller becomes active.
 *
 * @param policy written into the metadata before any command is decided
 * @param sessionTimeoutMillis the silence after which a broker is fenced
 * @param graceMillis how long a broker that this controller has not heard from has to find it
 * @param comparisonWaitMillis how long a partition without a leader waits for the rest of its ELR
 */
public record RuleSettings(
        ClusterPolicy policy,
        TopicLimits limits,
        long sessionTimeoutMillis,
        long graceMillis,
        long comparisonWaitMillis) {

    public RuleSettings withGrace(long millis) {
        return new RuleSettings(policy, limits, sessionTimeoutMillis, millis, comparisonWaitMillis);
    }
}
