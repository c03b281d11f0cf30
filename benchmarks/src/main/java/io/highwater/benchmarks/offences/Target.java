package io.highwater.benchmarks.offences;

import java.net.InetSocketAddress;
import java.util.Map;

/** A broker, and a topic whose partition 0 it leads, with {@link #SETTINGS}. */
public record Target(InetSocketAddress broker, String topic) {
    /** Lets batches in that are large even when packed. */
    public static final Map<String, String> SETTINGS = Map.of("max.message.bytes", String.valueOf(32 << 20));
}
