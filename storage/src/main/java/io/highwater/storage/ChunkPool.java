package io.highwater.storage;

import io.highwater.storage.disk.Blocks;
import io.highwater.storage.disk.Disk;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Block-aligned direct memory in a few sizes, kept for reuse up to a budget. Safe on any thread. */
final class ChunkPool {
    /** Sizes are powers of two up to this, and multiples of it beyond. */
    static final int STANDARD_BYTES = 2 << 20;

    /** Readers hold all the memory that large batches may have. */
    static final class Exhausted extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private final long budgetBytes;
    private final @Nullable ChunkLoans loans;
    private final Map<Integer, Deque<ByteBuffer>> idleBySize = new HashMap<>();
    private final AtomicLong usedBytes = new AtomicLong();
    private final AtomicLong largeReadBytes = new AtomicLong();
    private final Consumer<ByteBuffer> giveBack = this::giveBack;
    private long idleBytes;

    ChunkPool(long budgetBytes) {
        this(budgetBytes, Boolean.getBoolean(LogStore.FIND_LEAKS) ? new ChunkLoans() : null);
    }

    ChunkPool(long budgetBytes, @Nullable ChunkLoans loans) {
        this.loans = loans;
        this.budgetBytes = budgetBytes;
    }

    /** At least that many bytes, with whatever they held before. */
    Chunk take(int minBytes) {
        int size = minBytes > STANDARD_BYTES
                ? (minBytes + STANDARD_BYTES - 1) / STANDARD_BYTES * STANDARD_BYTES
                : Integer.highestOneBit(Math.max(minBytes, Disk.BLOCK_BYTES) * 2 - 1);
        ByteBuffer idle = takeIdle(size);
        ByteBuffer bytes = idle != null ? idle : Blocks.allocate(size);
        usedBytes.addAndGet(size);
        return new Chunk(bytes, giveBack, loans);
    }

    /**
     * As {@link #take}, for a reader to keep. A first batch is read whatever the reader's limit, so only this keeps many
     * readers of large ones from using up the memory that appends need.
     *
     * @throws Exhausted until one of them lets go
     */
    Chunk takeForReader(int minBytes) {
        if (minBytes <= STANDARD_BYTES) {
            return take(minBytes);
        }
        try {
            if (largeReadBytes.getAndAdd(minBytes) >= 2 * budgetBytes) {
                throw new Exhausted();
            }
            Chunk taken = take(minBytes);
            return new Chunk(
                    taken.bytes(),
                    bytes -> {
                        largeReadBytes.addAndGet(-minBytes);
                        taken.release();
                    },
                    loans);
        } catch (Exhausted | OutOfMemoryError e) {
            largeReadBytes.addAndGet(-minBytes);
            throw e;
        }
    }

    List<String> lostChunks() {
        return loans == null ? List.of() : loans.lost();
    }

    long usedBytes() {
        return usedBytes.get();
    }

    /** Whether readers hold as much again as the tails may. New reads are then kept small, and pin no more than they need. */
    boolean isStrained() {
        return usedBytes.get() > 2 * budgetBytes;
    }

    private synchronized @Nullable ByteBuffer takeIdle(int size) {
        Deque<ByteBuffer> idle = idleBySize.get(size);
        if (idle == null || idle.isEmpty()) {
            // What is in use and what is idle share twice the budget, as long as there is anything idle to let go of.
            dropIdleDownTo(2 * budgetBytes - usedBytes.get() - size);
            return null;
        }
        idleBytes -= size;
        return idle.pop();
    }

    private void dropIdleDownTo(long bytes) {
        if (idleBytes > bytes) {
            for (Deque<ByteBuffer> idle : idleBySize.values()) {
                while (!idle.isEmpty() && idleBytes > bytes) {
                    idleBytes -= idle.removeLast().capacity();
                }
            }
        }
    }

    private synchronized void giveBack(ByteBuffer bytes) {
        usedBytes.addAndGet(-bytes.capacity());
        // The size that is in use now displaces those that were.
        dropIdleDownTo(budgetBytes - bytes.capacity());
        idleBySize.computeIfAbsent(bytes.capacity(), size -> new ArrayDeque<>()).push(bytes);
        idleBytes += bytes.capacity();
    }
}
