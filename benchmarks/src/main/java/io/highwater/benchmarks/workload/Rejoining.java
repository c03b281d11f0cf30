package io.highwater.benchmarks.workload;

import java.util.OptionalLong;

/**
 * Finds when a restarted broker was back in its ISRs. Its killed predecessor may still be listed in them, and the
 * brokers that are asked learn of a change one after the other. So the moment is the first of the latest unbroken run
 * of full ISRs, and there is none until the broker was seen missing.
 */
final class Rejoining {
    private boolean left;
    private OptionalLong backAtNanos = OptionalLong.empty();

    void saw(boolean inEveryIsr, long nanos) {
        if (!inEveryIsr) {
            left = true;
            backAtNanos = OptionalLong.empty();
        } else if (left && backAtNanos.isEmpty()) {
            backAtNanos = OptionalLong.of(nanos);
        }
    }

    OptionalLong backAtNanos() {
        return backAtNanos;
    }
}
