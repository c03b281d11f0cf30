package io.highwater.admin.maintenance;

import java.util.List;

/**
 * Whether a broker can be stopped now.
 *
 * @param blockers the first of them, the gravest first
 */
record RestartSafety(int broker, boolean safe, int blockerCount, List<Blocker> blockers) {
    /** The gravest first. */
    enum Effect {
        OFFLINE,
        UNDER_MIN_ISR,
        /** Enough replicas are in the ISR, but not enough of them have just shown that they work. */
        UNKNOWN
    }

    record Blocker(String topic, int partition, Effect effect, List<Integer> isr, int minIsr, String detail) {}
}
