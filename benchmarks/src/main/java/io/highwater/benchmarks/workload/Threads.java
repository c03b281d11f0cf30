package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.BenchmarkFailure;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** A thread for each client that blocks. */
final class Threads {
    private static final Executor NEW_THREAD = task -> new Thread(task).start();

    private Threads() {}

    static CompletableFuture<Void> start(Runnable work) {
        return CompletableFuture.runAsync(work, NEW_THREAD);
    }

    static <R> CompletableFuture<R> supply(Supplier<R> work) {
        return CompletableFuture.supplyAsync(work, NEW_THREAD);
    }

    /** Works on all at once, and waits for as long as that takes: the work must have limits of its own. */
    static <T, R> List<R> map(String what, List<T> items, Function<T, R> work) {
        List<CompletableFuture<R>> running =
                items.stream().map(item -> supply(() -> work.apply(item))).toList();
        try {
            CompletableFuture.allOf(running.toArray(CompletableFuture[]::new)).join();
        } catch (CompletionException e) {
            throw new BenchmarkFailure("Failed waiting for " + what, Objects.requireNonNullElse(e.getCause(), e));
        }
        return running.stream().map(CompletableFuture::join).toList();
    }

    static <T> void forEach(String what, List<T> items, Consumer<T> work) {
        map(what, items, item -> {
            work.accept(item);
            return item;
        });
    }
}
