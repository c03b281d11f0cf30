package io.highwater.broker.node;

import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Gathers what Netty's leak detection reports. A JVM has room for one of these. */
final class BufferLeaks {
    private static final long QUEUEING_MILLIS = 20;

    private final List<String> found = new CopyOnWriteArrayList<>();

    BufferLeaks() {
        ByteBufUtil.setLeakListener((type, records) -> found.add(type + records));
    }

    /** Netty sees a leak only once the buffer has been collected and another is allocated, so this causes both. */
    List<String> search() throws InterruptedException {
        ReferenceQueue<Object> collected = new ReferenceQueue<>();
        Reference<Object> sign = new WeakReference<>(new Object(), collected);
        try {
            System.gc();
            collected.remove();
        } finally {
            Reference.reachabilityFence(sign);
        }
        // One collection's references reach their queues in any order.
        Thread.sleep(QUEUEING_MILLIS);
        ByteBufAllocator.DEFAULT.directBuffer(1).release();
        return List.copyOf(found);
    }
}
