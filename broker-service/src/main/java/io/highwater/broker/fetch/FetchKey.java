package io.highwater.broker.fetch;

import io.highwater.broker.route.TopicRef;

/** A partition as a consumer names it. */
public record FetchKey(TopicRef topic, int partition) {}
