package io.highwater.broker.groups.consumer;

import java.util.Set;

/** @param regex empty for none */
public record Subscription(Set<String> topics, String regex) {}
