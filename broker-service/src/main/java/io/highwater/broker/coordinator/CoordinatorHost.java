package io.highwater.broker.coordinator;

import io.highwater.broker.replication.Replicas;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * One event loop, as its coordinators see it.
 *
 * @param loop queues a task, from any thread
 * @param atTurnEnd runs a task once the loop has taken in all that is ready
 * @param nextTurn runs a task after the loop has looked at its sockets again
 */
public record CoordinatorHost(
        Replicas replicas,
        Executor loop,
        Executor atTurnEnd,
        Executor nextTurn,
        LongSupplier wallClock,
        Supplier<UUID> randomIds) {}
