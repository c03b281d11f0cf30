package io.highwater.broker.wire.transport;

import java.time.Duration;

/**
 * What clients may take of a broker.
 *
 * @param connectionBytes the most that one connection holds of each of the two budgets, a single message aside
 * @param requestDeadline how long a request may take from its first byte to its last
 */
public record ConnectionLimits(
        int maxRequestBytes,
        long requestMemoryBytes,
        long replyMemoryBytes,
        int connectionBytes,
        int maxConnections,
        Duration idleTimeout,
        Duration requestDeadline) {}
