package io.highwater.broker.node;

import io.highwater.broker.loop.FailStop;
import io.highwater.broker.membership.Session;
import io.highwater.kit.DaemonThreads;
import io.highwater.kit.controller.ControllerClients;
import io.highwater.kit.controller.ImageFollower;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.command.Command;
import io.highwater.metadata.command.Reply;
import io.highwater.storage.LogStore;
import io.highwater.storage.Outcome;
import java.io.IOException;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs the session on a thread and a connection of its own, so that no load on the broker can delay a heartbeat. */
final class SessionThread implements Session.Effects, AutoCloseable {
    private static final Duration COMMAND_TIMEOUT = Duration.ofSeconds(1);

    private final ScheduledThreadPoolExecutor timer =
            new ScheduledThreadPoolExecutor(1, new DaemonThreads("session"), new ThreadPoolExecutor.DiscardPolicy());
    private final Executor thread = task -> timer.execute(() -> takeTurn(task));
    private final ControllerCalls controller;
    private final ImageFollower follower;
    private final Session session;
    private final LogStore store;
    private final RemovalMark removal;
    private final Function<ClusterImage, CompletableFuture<?>> roles;
    private @Nullable Future<?> alarm;

    /** @param roles makes the broker act on an image */
    SessionThread(
            Command.RegisterBroker registration,
            ControllerClients clients,
            LogStore store,
            RemovalMark removal,
            Function<ClusterImage, CompletableFuture<?>> roles) {
        timer.setRemoveOnCancelPolicy(true);
        timer.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
        this.store = store;
        this.removal = removal;
        this.roles = roles;
        controller = new ControllerCalls(clients.create(), COMMAND_TIMEOUT, thread);
        session = new Session(registration, this);
        follower = new ImageFollower(clients.create(), image -> thread.execute(() -> session.offer(image)));
    }

    void start() {
        removal.haltIfSet();
        follower.start();
        thread.execute(() -> {});
    }

    private void takeTurn(Runnable task) {
        FailStop.run(() -> {
            task.run();
            session.tick(TimeUnit.NANOSECONDS.toMillis(System.nanoTime()));
            if (alarm != null) {
                alarm.cancel(false);
            }
            alarm = timer.schedule(() -> takeTurn(() -> {}), session.restMillis(), TimeUnit.MILLISECONDS);
        });
    }

    /** Completes once the controller has acted on it. */
    CompletableFuture<?> intend(Command.Heartbeat.Intent intent) {
        CompletableFuture<Boolean> heard = new CompletableFuture<>();
        thread.execute(() -> session.intend(intent, () -> heard.complete(true)));
        return heard;
    }

    @Override
    public <R extends Reply> void ask(Command<R> command, Outcome<R> outcome) {
        controller.ask(command, outcome);
    }

    @Override
    public void pin(UUID historyId) {
        try {
            store.pinMetadataHistory(historyId);
        } catch (IOException e) {
            FailStop.halt(e);
        }
    }

    @Override
    public void apply(ClusterImage image) {
        roles.apply(image).thenRunAsync(() -> session.applied(image), thread);
    }

    @Override
    public void fail(String reason) {
        FailStop.halt(reason);
    }

    @Override
    public void removed() {
        removal.setAndHalt();
    }

    @Override
    public void close() {
        follower.close();
        controller.client().close();
        timer.shutdown();
    }
}
