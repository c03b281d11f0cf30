package io.highwater.storage;

import java.io.IOException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;

/** Runs steps of disk work on an executor, one at a time, whenever it is woken. A step that throws fails the store. */
final class Actor {

    interface Step {
        /** Returns whether there is more to do at once. */
        boolean run() throws IOException;
    }

    private final Executor executor;
    private final StoreStatus status;
    private final Step step;
    private final AtomicBoolean queued = new AtomicBoolean();
    private final Runnable task = this::runQueued;

    Actor(Executor executor, StoreStatus status, Step step) {
        this.executor = executor;
        this.status = status;
        this.step = step;
    }

    void wake() {
        if (queued.compareAndSet(false, true)) {
            status.post(executor, task);
        }
    }

    private synchronized void runQueued() {
        queued.set(false);
        try {
            if (status.running() && step.run()) {
                wake();
            }
        } catch (IOException | RuntimeException | Error e) {
            status.fail(e);
        }
    }

    /** For closing: waits for a step that is under way, then takes one on this thread unless the store has failed. */
    synchronized boolean stepHere() throws IOException {
        return !status.failed() && step.run();
    }
}
