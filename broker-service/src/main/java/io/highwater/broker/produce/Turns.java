package io.highwater.broker.produce;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;

/**
 * One connection's way to threads that all share. Only a few of its tasks are in their queue at a time, so connections
 * take turns however much each has sent. Safe on any thread.
 */
final class Turns implements Executor {
    private final Executor shared;
    private final Queue<Runnable> waiting = new ArrayDeque<>(0);
    private int freePlaces;

    Turns(Executor shared, int places) {
        this.shared = shared;
        this.freePlaces = places;
    }

    @Override
    public synchronized void execute(Runnable task) {
        waiting.add(task);
        passOn();
    }

    private synchronized void finished() {
        freePlaces++;
        passOn();
    }

    private void passOn() {
        if (freePlaces > 0 && !waiting.isEmpty()) {
            freePlaces--;
            Runnable task = waiting.remove();
            shared.execute(() -> {
                try {
                    task.run();
                } finally {
                    finished();
                }
            });
        }
    }
}
