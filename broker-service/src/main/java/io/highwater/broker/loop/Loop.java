package io.highwater.broker.loop;

import io.netty.channel.EventLoop;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One event loop, with the work that it saves up for the end of a turn. */
public final class Loop implements Executor {
    private static final Logger LOG = LoggerFactory.getLogger(Loop.class);

    private final int index;
    private final EventLoop eventLoop;
    private final Queue<Runnable> atTurnEnd = new ArrayDeque<>();
    private final Runnable endTurn = this::endTurn;
    private boolean turnEndQueued;

    Loop(int index, EventLoop eventLoop) {
        this.index = index;
        this.eventLoop = eventLoop;
    }

    public int index() {
        return index;
    }

    /** For registering channels and for timers. */
    public EventLoop eventLoop() {
        return eventLoop;
    }

    public boolean isCurrent() {
        return eventLoop.inEventLoop();
    }

    /** Queues the task, from any thread. Tasks from one thread keep their order. */
    @Override
    public void execute(Runnable task) {
        eventLoop.execute(task);
    }

    /** Queues a task that changes replicas or logs. If it fails, the broker stops. After shutdown it is dropped. */
    public void executeVital(Runnable task) {
        executeUnlessEnded(() -> FailStop.run(task));
    }

    private void executeUnlessEnded(Runnable task) {
        try {
            eventLoop.execute(task);
        } catch (RejectedExecutionException e) {
            // The loop has ended, and with it everything that the task could have changed.
        }
    }

    /** As {@link #executeVital}, but at once if called on this loop. */
    public void runVital(Runnable task) {
        if (isCurrent()) {
            FailStop.run(task);
        } else {
            executeVital(task);
        }
    }

    /**
     * Runs the task once, after the sockets that are ready now have been read. This is how flushes and hand-offs are
     * batched. Called only on this loop. The last tasks of a loop that is shutting down get no such end.
     */
    public void atTurnEnd(Runnable task) {
        atTurnEnd.add(task);
        if (!turnEndQueued) {
            turnEndQueued = true;
            executeUnlessEnded(endTurn);
        }
    }

    private void endTurn() {
        turnEndQueued = false;
        for (int left = atTurnEnd.size(); left > 0; left--) {
            try {
                atTurnEnd.remove().run();
            } catch (RuntimeException | OutOfMemoryError e) {
                // A journal flush may be next in line. Logging a lack of memory is what ends the process.
                LOG.error("A connection's work failed", e);
            }
        }
    }
}
