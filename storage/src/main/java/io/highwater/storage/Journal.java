package io.highwater.storage;

import io.highwater.storage.disk.Disk;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;

/**
 * The group commit: whatever the shards handed in while one frame was being written goes into the next. A shard hears of
 * a change only after it is durable, and the segment writer only after that.
 */
final class Journal {
    /** Waking the segment writer for every small commit would cost more than the commit. */
    private static final int WAKE_WRITER_BYTES = 1 << 20;

    /** Told on the journal's thread, once for each frame, how many more of its changes have passed. */
    interface Client {
        void committed(int changes);
    }

    private record Flush(Client client, List<Change> changes) {}

    private final JournalRing ring;
    private final SegmentWriter writer;
    private final Actor actor;
    private final long maxGroupBytes;
    private final Queue<Flush> flushes = new ConcurrentLinkedQueue<>();
    private final Map<Client, Integer> passed = new LinkedHashMap<>();
    private volatile long reclaimedPosition;
    private int takenOfFirstFlush;
    private long writerWokenAt;

    Journal(JournalRing ring, SegmentWriter writer, Executor executor, StoreStatus status) {
        this.ring = ring;
        this.writer = writer;
        actor = new Actor(executor, status, this::commit);
        maxGroupBytes = Math.min(JournalRing.STAGING_BYTES - Disk.BLOCK_BYTES, ring.sizeBytes() / 4);
        reclaimedPosition = ring.head();
        writerWokenAt = ring.head();
    }

    int maxBatchBytes() {
        return ring.maxBatchBytes();
    }

    /** Takes the list over. */
    void submit(Client client, List<Change> changes) {
        flushes.add(new Flush(client, changes));
        actor.wake();
    }

    /** The space before this position may be written over. */
    void reclaim(long position) {
        reclaimedPosition = position;
        if (!flushes.isEmpty()) {
            actor.wake();
        }
    }

    long usedBytes() {
        long reclaimed = reclaimedPosition;
        return ring.head() - reclaimed;
    }

    /** For closing. Returns whether changes are still waiting. */
    boolean stepHere() throws IOException {
        actor.stepHere();
        return !flushes.isEmpty();
    }

    private boolean commit() throws IOException {
        List<Change> group = new ArrayList<>();
        int payloadBytes = gather(group);
        if (group.isEmpty()) {
            if (!flushes.isEmpty()) {
                // The ring is full. The checkpoint that frees it wakes this actor again.
                writer.journalIsFull();
            }
            return false;
        }
        long position = ring.head();
        if (payloadBytes > 0) {
            ring.write(group, payloadBytes);
        }
        passed.forEach(Client::committed);
        passed.clear();

        writer.submit(new SegmentWriter.Group(group, position, ring.head()));
        if (ring.head() - writerWokenAt >= WAKE_WRITER_BYTES || isAwaited(group)) {
            writerWokenAt = ring.head();
            writer.wake();
        }
        return !flushes.isEmpty();
    }

    private int gather(List<Change> group) {
        long freeBytes = ring.sizeBytes() - usedBytes();
        int payloadBytes = 0;
        for (Flush flush = flushes.peek(); flush != null; flush = flushes.peek()) {
            int first = takenOfFirstFlush;
            for (; takenOfFirstFlush < flush.changes().size(); takenOfFirstFlush++) {
                Change change = flush.changes().get(takenOfFirstFlush);
                int grown = payloadBytes + JournalFormat.entryBytes(change, payloadBytes);
                boolean tooMuch =
                        JournalFormat.frameBytes(grown) > freeBytes || (payloadBytes > 0 && grown > maxGroupBytes);
                if (grown > payloadBytes && tooMuch) {
                    break;
                }
                payloadBytes = grown;
                group.add(change);
            }
            if (takenOfFirstFlush > first) {
                passed.merge(flush.client(), takenOfFirstFlush - first, Integer::sum);
            }
            if (takenOfFirstFlush < flush.changes().size()) {
                break;
            }
            flushes.remove();
            takenOfFirstFlush = 0;
        }
        return payloadBytes;
    }

    private static boolean isAwaited(List<Change> group) {
        for (Change change : group) {
            if (!(change instanceof Change.Append || change instanceof Change.HighWatermark)) {
                return true;
            }
        }
        return false;
    }
}
