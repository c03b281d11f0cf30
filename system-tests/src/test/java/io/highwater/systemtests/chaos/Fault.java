package io.highwater.systemtests.chaos;

import java.time.Duration;

/**
 * One planned fault.
 *
 * @param delay from the start of its round
 * @param hold how long it lasts before it is undone
 * @param seed decides whom it hits
 */
record Fault(FaultKind kind, Duration delay, Duration hold, long seed) {}
