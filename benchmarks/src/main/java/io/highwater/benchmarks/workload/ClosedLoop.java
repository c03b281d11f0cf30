package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.Patience;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;

/** Clients, each on a thread of its own, that take their next step as soon as the last one is answered. */
final class ClosedLoop {
    private ClosedLoop() {}

    static <C> double stepsPerSecond(String what, List<C> clients, Consumer<C> step, Duration duration) {
        LongAdder steps = new LongAdder();
        long startNanos = System.nanoTime();
        long endNanos = startNanos + duration.toNanos();
        List<CompletableFuture<Void>> running = clients.stream()
                .map(client -> Threads.start(() -> {
                    while (System.nanoTime() - endNanos < 0) {
                        step.accept(client);
                        steps.increment();
                    }
                }))
                .toList();
        running.forEach(done -> Patience.get(what, done));
        return steps.sum() / ((System.nanoTime() - startNanos) / 1e9);
    }
}
