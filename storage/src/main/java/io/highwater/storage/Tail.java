package io.highwater.storage;

import io.highwater.storage.disk.Blocks;
import io.highwater.storage.disk.Disk;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One shard's recent batches, of all its logs, in chunks that are filled one after another. The older half is written out
 * to the segment files, and the oldest chunk goes when the budget is reached.
 */
final class Tail {
    /** Bounds the heap that describes the batches, however small they are. */
    private static final int MIN_BYTES_PER_BATCH = 512;

    private static final int FEW_BATCHES = 4;

    /** The shard, as far as the tail needs it. */
    interface Owner {
        /** Has the batches written to segment files, and then runs {@code done} on the loop. Keeps the order. */
        void writeOut(List<Change.Append> batches, Runnable done);

        /** The batches can no longer be read from memory. */
        void evicted(List<Change.Append> batches);
    }

    private static final class Page {
        final Chunk chunk;
        /** Replaced and never shortened, because the segment writer may be reading it. */
        List<Change.Append> batches = new ArrayList<>();

        int usedBytes;

        Page(Chunk chunk) {
            this.chunk = chunk;
        }

        int sizeBytes() {
            return chunk.bytes().capacity();
        }
    }

    private final ChunkPool pool;
    private final Owner owner;
    private final long budgetBytes;
    private final int chunkBytes;

    // A page is filled, rests, is written out, and stays as a cache until its memory is needed.
    private @Nullable Page filling;
    private final Queue<Page> resting = new ArrayDeque<>();
    private final Queue<Page> written = new ArrayDeque<>();
    private long restingBytes;
    private long unwrittenBytes;
    private long heldBytes;

    Tail(ChunkPool pool, Owner owner, long budgetBytes) {
        this.pool = pool;
        this.owner = owner;
        this.budgetBytes = Math.max(budgetBytes, 8 * Disk.BLOCK_BYTES);
        chunkBytes = (int) Math.min(ChunkPool.STANDARD_BYTES, Long.highestOneBit(this.budgetBytes / 8));
    }

    boolean hasRoom() {
        return unwrittenBytes <= budgetBytes;
    }

    /**
     * Copies a batch in and stamps it. The caller passes it on to the journal, and then calls {@link #settle}.
     *
     * @param filePosition where the batch will probably lie in its segment. A wrong guess costs a copy
     */
    Change.Append store(
            StoredLog log, ByteBuffer source, int at, long baseOffset, int leaderEpoch, LongSupplier filePosition) {
        int size = BatchFormat.sizeBytes(source, at);
        Page page = filling != null && size <= filling.sizeBytes() - filling.usedBytes ? filling : newPage(size);
        int position = page.usedBytes + gapBefore(page, size, filePosition);
        page.chunk.bytes().put(position, source, at, size);
        page.chunk.bytes().putLong(position, baseOffset).putInt(position + BatchFormat.LEADER_EPOCH, leaderEpoch);
        page.usedBytes = position + size;
        Change.Append batch = Change.Append.of(
                log, page.chunk, position, log.policy.settings().segmentBytes());
        page.batches.add(batch);
        return batch;
    }

    /** None where it would cost one of the last few batches of this size that the page has room for. */
    private static int gapBefore(Page page, int size, LongSupplier filePosition) {
        if (!Staging.isWorthLiningUp(size, page.chunk)) {
            return 0;
        }
        int room = page.sizeBytes() - page.usedBytes;
        int gap = Blocks.gap(page.usedBytes, filePosition.getAsLong());
        return (room - gap) / size < Math.min(room / size, FEW_BATCHES) ? 0 : gap;
    }

    private Page newPage(int size) {
        seal();
        int wantedBytes = Math.max(size, chunkBytes);
        evictDownTo(budgetBytes - wantedBytes);
        filling = new Page(pool.take(wantedBytes));
        heldBytes += filling.sizeBytes();
        unwrittenBytes += filling.sizeBytes();
        return filling;
    }

    /** Asks for the older half to be written out. That request has to follow the batches that it names. */
    void settle() {
        if (filling != null
                && (filling.sizeBytes() > chunkBytes || filling.batches.size() >= chunkBytes / MIN_BYTES_PER_BATCH)) {
            seal();
        }
        while (restingBytes > budgetBytes / 2) {
            Page page = resting.remove();
            restingBytes -= page.sizeBytes();
            long largeBytes = page.chunk.isLarge() ? page.sizeBytes() : 0;
            pool.writingLarge(largeBytes);
            owner.writeOut(page.batches, () -> {
                pool.writingLarge(-largeBytes);
                unwrittenBytes -= page.sizeBytes();
                written.add(page);
                evictDownTo(budgetBytes);
            });
        }
    }

    /** A batch refers to its log, so without this a quiet broker would keep deleted logs in its heap for long. */
    void forget(Set<StoredLog> deleted) {
        Stream.of(Stream.ofNullable(filling), resting.stream(), written.stream())
                .flatMap(pages -> pages)
                .forEach(page -> page.batches = page.batches.stream()
                        .filter(batch -> !deleted.contains(batch.log()))
                        .collect(Collectors.toCollection(ArrayList::new)));
    }

    private void seal() {
        if (filling != null) {
            resting.add(filling);
            restingBytes += filling.sizeBytes();
            filling = null;
        }
    }

    private void evictDownTo(long bytes) {
        while (heldBytes > bytes && !written.isEmpty()) {
            Page page = written.remove();
            heldBytes -= page.sizeBytes();
            owner.evicted(page.batches);
            pool.evict(page.chunk);
        }
    }
}
