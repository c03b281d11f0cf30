package io.highwater.broker.wire.api;

import io.highwater.broker.fetch.Fetcher;
import io.highwater.broker.fetch.OffsetLookups;
import io.highwater.broker.produce.ProducePipeline;

/** What the broker keeps for one connection. */
public record Client(Listener listener, ProducePipeline produce, Fetcher fetcher, OffsetLookups offsets) {}
