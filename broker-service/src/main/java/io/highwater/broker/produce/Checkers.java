package io.highwater.broker.produce;

import java.util.concurrent.Executor;

/**
 * The threads that check batches away from the event loops.
 *
 * @param ordinary for batches that unpack to a few megabytes
 * @param heavy one thread for the rest, so that they delay only each other, and one at a time holds a codec's largest
 *     blocks or window
 */
public record Checkers(Executor ordinary, Executor heavy) {}
