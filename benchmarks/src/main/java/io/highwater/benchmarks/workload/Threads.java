package io.highwater.benchmarks.workload;

import java.util.concurrent.CompletableFuture;

/** A thread for each client that blocks. */
final class Threads {
    private Threads() {}

    static CompletableFuture<Void> start(Runnable work) {
        return CompletableFuture.runAsync(work, task -> new Thread(task).start());
    }
}
