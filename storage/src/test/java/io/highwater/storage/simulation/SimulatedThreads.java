package io.highwater.storage.simulation;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.Executor;

/** Executors that run on the caller's thread, each in its own order, interleaved as a seed decides. */
public final class SimulatedThreads {
    private final Random random;
    private final List<SimulatedThread> threads = new ArrayList<>();

    /** One executor. While it is held, its tasks wait. */
    public static final class SimulatedThread implements Executor {
        private final Queue<Runnable> tasks = new ArrayDeque<>();
        private boolean held;

        @Override
        public void execute(Runnable task) {
            tasks.add(task);
        }

        public void hold() {
            held = true;
        }

        public void resume() {
            held = false;
        }
    }

    public SimulatedThreads(long seed) {
        random = new Random(seed);
    }

    public SimulatedThread newThread() {
        SimulatedThread thread = new SimulatedThread();
        threads.add(thread);
        return thread;
    }

    /** Runs one task, or returns false if none can run. */
    public boolean runOne() {
        List<SimulatedThread> ready = threads.stream()
                .filter(thread -> !thread.held && !thread.tasks.isEmpty())
                .toList();
        if (ready.isEmpty()) {
            return false;
        }
        ready.get(random.nextInt(ready.size())).tasks.remove().run();
        return true;
    }

    public void runUntilIdle() {
        for (int tasks = 0; runOne(); tasks++) {
            if (tasks > 1_000_000) {
                throw new AssertionError("The threads never come to rest");
            }
        }
    }
}
