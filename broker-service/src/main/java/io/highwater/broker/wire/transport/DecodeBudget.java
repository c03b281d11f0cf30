package io.highwater.broker.wire.transport;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The heap that all connections share for requests that are decoded and not yet answered. How much a request needs shows
 * only as it is decoded, so any may start while some room is left. Safe on any thread.
 */
final class DecodeBudget {
    /** Given even when the budget is spent, so that ordinary requests always get through. */
    static final int FREE_BYTES = 8 << 10;

    /** The request needs more than is free of charge, and must be decoded again when there is room. */
    static final class Spent extends RuntimeException {
        private static final long serialVersionUID = 1;

        Spent() {
            super(null, null, false, false);
        }
    }

    private final long limitBytes;
    private final AtomicLong usedBytes = new AtomicLong();
    private final Queue<Runnable> waiting = new ConcurrentLinkedQueue<>();

    DecodeBudget(long limitBytes) {
        this.limitBytes = limitBytes;
    }

    long usedBytes() {
        return usedBytes.get();
    }

    boolean spent() {
        return usedBytes.get() >= limitBytes;
    }

    boolean anyWaiting() {
        return !waiting.isEmpty();
    }

    void charge(long bytes) {
        usedBytes.addAndGet(bytes);
    }

    void refund(long bytes) {
        usedBytes.addAndGet(-bytes);
        wakeNext();
    }

    /** @param wake called once, on any thread. Whoever it wakes calls {@link #wakeNext} after its attempt. */
    void await(Runnable wake) {
        waiting.add(wake);
        wakeNext();
    }

    /** Gives up a place in line. */
    void leave(Runnable wake) {
        waiting.remove(wake);
    }

    void wakeNext() {
        Runnable oldest = spent() ? null : waiting.poll();
        if (oldest != null) {
            oldest.run();
        }
    }
}
