package io.highwater.systemtests.simulation;

import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;

/** The threads of one broker process. They stall when its machine does, and run nothing once it has ended. */
record ProcessThreads(Scheduler scheduler, Machine machine, BooleanSupplier alive) {

    Lane thread(Runnable afterEachTask) {
        return new Lane(
                scheduler,
                () -> scheduler.chance(0.1) ? 1 : 0,
                () -> alive.getAsBoolean() && machine.paused.holds(),
                task -> {
                    if (alive.getAsBoolean()) {
                        task.run();
                        afterEachTask.run();
                    }
                });
    }

    Lane diskThread() {
        return new Lane(
                scheduler,
                () -> machine.slowDisk.holds() ? scheduler.between(50, 600) : scheduler.between(0, 4),
                () -> alive.getAsBoolean() && (machine.paused.holds() || machine.hungDisk.holds()),
                task -> {
                    if (alive.getAsBoolean()) {
                        task.run();
                    }
                });
    }

    void every(long millis, Executor thread, LongConsumer tick) {
        scheduler.after(
                millis,
                () -> thread.execute(() -> {
                    tick.accept(scheduler.nowMillis());
                    every(millis, thread, tick);
                }));
    }
}
