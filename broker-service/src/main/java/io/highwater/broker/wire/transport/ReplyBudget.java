package io.highwater.broker.wire.transport;

import java.util.concurrent.atomic.AtomicLong;

/** The memory that all connections share for replies that are not sent yet. Safe on any thread. */
final class ReplyBudget {
    private final long limitBytes;
    private final AtomicLong usedBytes = new AtomicLong();

    ReplyBudget(long limitBytes) {
        this.limitBytes = limitBytes;
    }

    long usedBytes() {
        return usedBytes.get();
    }

    /** Grants at most a quarter of what is free, so that replies shrink before anyone has to go without. */
    int reserve(int wantedBytes) {
        int granted = (int) Math.max(0, Math.min(wantedBytes, (limitBytes - usedBytes.get()) / 4));
        charge(granted);
        return granted;
    }

    void charge(long bytes) {
        usedBytes.addAndGet(bytes);
    }

    void refund(long bytes) {
        usedBytes.addAndGet(-bytes);
    }

    /** Whether clients that leave their replies unread are starting to be a burden to the others. */
    boolean tight() {
        return usedBytes.get() > limitBytes / 4 * 3;
    }
}
