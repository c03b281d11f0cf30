package io.highwater.systemtests.simulation;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** A thread, or one direction of a connection: what enters it comes out later and in order, unless it is blocked. */
final class Lane implements Executor {
    private final Scheduler scheduler;
    private final LongSupplier latencyMillis;
    private final BooleanSupplier blocked;
    private final Consumer<Runnable> runner;
    private final Queue<Task> tasks = new ArrayDeque<>();
    private final Runnable runNext = this::runNext;

    private record Task(long dueMillis, Runnable action) {}

    Lane(Scheduler scheduler, LongSupplier latencyMillis, BooleanSupplier blocked, Consumer<Runnable> runner) {
        this.scheduler = scheduler;
        this.latencyMillis = latencyMillis;
        this.blocked = blocked;
        this.runner = runner;
    }

    @Override
    public void execute(Runnable action) {
        tasks.add(new Task(scheduler.nowMillis() + latencyMillis.getAsLong(), action));
        if (tasks.size() == 1) {
            scheduleNext();
        }
    }

    private void scheduleNext() {
        scheduler.after(tasks.element().dueMillis() - scheduler.nowMillis(), runNext);
    }

    private void runNext() {
        if (blocked.getAsBoolean()) {
            scheduler.whenUnblocked(runNext);
            return;
        }
        Task task = tasks.remove();
        if (!tasks.isEmpty()) {
            scheduleNext();
        }
        runner.accept(task.action());
    }
}
