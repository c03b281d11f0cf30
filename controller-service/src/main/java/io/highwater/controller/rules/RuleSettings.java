package io.highwater.controller.rules;

import io.highwater.controller.topics.TopicPolicy;

/**
 * What the rules are told when a controller becomes active.
 *
 * @param sessionTimeoutMillis the silence after which a broker is fenced
 * @param graceMillis how long a broker that this controller has not heard from has to find it
 */
public record RuleSettings(TopicPolicy topics, long sessionTimeoutMillis, long graceMillis) {}
