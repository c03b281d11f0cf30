package io.highwater.broker.groups.classic;

/** Where a group stands. */
enum Phase {
    EMPTY("Empty"),
    /** Members are joining the next generation. They may still commit under the present one. */
    JOINING("PreparingRebalance"),
    /** The generation has begun, and its leader is working out the assignment. */
    ASSIGNING("CompletingRebalance"),
    STABLE("Stable");

    /** As Kafka's tools spell it. */
    final String label;

    Phase(String label) {
        this.label = label;
    }
}
