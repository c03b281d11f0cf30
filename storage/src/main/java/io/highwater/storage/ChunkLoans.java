package io.highwater.storage;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds references to chunks that were dropped without a release. Each costs a stack trace, so it is for tests. */
final class ChunkLoans {
    private static final Logger LOG = LoggerFactory.getLogger(ChunkLoans.class);

    private final ReferenceQueue<Chunk> dropped = new ReferenceQueue<>();
    private final Map<Reference<Chunk>, Throwable> open = new ConcurrentHashMap<>();
    private final List<String> lost = new CopyOnWriteArrayList<>();

    /** Gives what to run when the chunk is released. */
    Runnable lend(Chunk chunk) {
        report();
        Reference<Chunk> loan = new WeakReference<>(chunk, dropped);
        open.put(loan, new Throwable("It was taken here"));
        return () -> {
            try {
                open.remove(loan);
            } finally {
                Reference.reachabilityFence(chunk);
            }
        };
    }

    /** Where each was taken, of those that garbage collection has found so far. */
    List<String> lost() {
        report();
        return List.copyOf(lost);
    }

    private void report() {
        for (Reference<?> loan = dropped.poll(); loan != null; loan = dropped.poll()) {
            Throwable taken = open.remove(loan);
            if (taken != null) {
                LOG.error("LEAK: a chunk of direct memory was never released", taken);
                lost.add("A chunk taken at " + Arrays.toString(taken.getStackTrace()));
            }
        }
    }
}
