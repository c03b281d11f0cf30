package io.highwater.broker.fetch;

import java.util.concurrent.atomic.AtomicInteger;

/** Bounds the partitions that all of a broker's fetch sessions hold together. Safe on any thread. */
public final class SessionSlots {
    private final AtomicInteger free;
    private final AtomicInteger lastId;

    /** @param firstId should be random, so that a consumer's id from before a restart is not valid by chance */
    public SessionSlots(int partitions, int firstId) {
        free = new AtomicInteger(partitions);
        lastId = new AtomicInteger(firstId);
    }

    /** Changes a session's share from one size to another, or changes nothing and says no. */
    boolean resize(int from, int to) {
        int growth = to - from;
        return growth == 0 || free.getAndUpdate(left -> left >= growth ? left - growth : left) >= growth;
    }

    int newId() {
        return lastId.updateAndGet(id -> Math.floorMod(id, Integer.MAX_VALUE) + 1);
    }
}
