package io.highwater.benchmarks.endurance;

import io.highwater.benchmarks.cluster.Vitals;
import java.util.function.ToDoubleFunction;

/** What a service must not accumulate. */
enum Resource {
    HEAP("heap MB", 2, vitals -> vitals.heap().bytes() / 1e6),
    /** Pools keep what the busiest moment needed, in pieces of up to 2 MiB. */
    DIRECT_MEMORY("direct MB", 8, vitals -> vitals.directBytes() / 1e6),
    THREADS("threads", 5, Vitals::threads),
    FILES("file handles", 15, Vitals::files),
    /** A series appears when a kind of answer or error first does. */
    METERS("meter series", 40, Vitals::series);

    final String label;
    /** The growth that still counts as flat. One leak in each episode would be many times this. */
    final double allowance;

    @SuppressWarnings("ImmutableEnumChecker") // The functions hold nothing.
    final ToDoubleFunction<Vitals> amount;

    Resource(String label, double allowance, ToDoubleFunction<Vitals> amount) {
        this.label = label;
        this.allowance = allowance;
        this.amount = amount;
    }
}
