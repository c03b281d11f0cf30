package io.highwater.systemtests.chaos;

import io.highwater.systemtests.chaos.Injection.Step;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;

/** Threads whose first failure fails the run. */
final class Tasks implements AutoCloseable {
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicReference<Throwable> failure = new AtomicReference<>();

    CompletableFuture<Void> start(Step step) {
        Runnable task = () -> {
            try {
                step.run();
            } catch (IOException | InterruptedException | RuntimeException | Error e) {
                failure.compareAndSet(null, e);
                throw new CompletionException(e);
            }
        };
        return CompletableFuture.runAsync(task, threads);
    }

    CompletableFuture<Void> startAll(List<Step> steps) {
        return CompletableFuture.allOf(steps.stream().map(this::start).toArray(CompletableFuture[]::new));
    }

    void requireNoFailure() {
        Throwable first = failure.get();
        if (first != null) {
            throw first instanceof RuntimeException known ? known : new CompletionException(first);
        }
    }

    /** Returns only when no task is left that could still start a node. */
    @Override
    public void close() throws InterruptedException {
        threads.shutdownNow();
        // The interrupt that led here must not cut the clean-up short.
        Thread.interrupted();
        threads.awaitTermination(1, TimeUnit.MINUTES);
    }
}
