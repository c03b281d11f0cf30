package io.highwater.kit.controller;

import io.highwater.metadata.command.Command;
import io.highwater.metadata.command.Reply;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * Reaches whichever controller is active. A future fails with a {@link Refusal}: the controller's own, or
 * NOT_CONTROLLER if none answered in time, in which case a command may or may not have been carried out.
 */
public interface ControllerClient extends AutoCloseable {
    <R extends Reply> CompletableFuture<R> send(Command<R> command, Duration timeout);

    /** The changes after a version, as soon as there are any or the wait has run out. */
    CompletableFuture<Updates> changes(long afterVersion, Duration wait);

    /** The history of changes, newest first. */
    CompletableFuture<EventPage> events(EventQuery query, Duration timeout);

    @Override
    void close();
}
