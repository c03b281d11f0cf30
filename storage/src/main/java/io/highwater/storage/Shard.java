package io.highwater.storage;

import io.highwater.metadata.PartitionId;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The logs of one event loop, their tail, and the hand-offs to and from the journal. */
final class Shard implements LogShard, Journal.Client, Tail.Owner {
    private static final long HIGH_WATERMARK_EVERY_MILLIS = 500;
    private static final long SWEEP_TAIL_EVERY_MILLIS = 5_000;
    private static final long FORGET_EVERY_MILLIS = 10_000;

    /** What all shards of a store use. */
    record Shared(
            Path dataDir,
            StoreStatus status,
            Headroom headroom,
            ChunkPool pool,
            ProducerRoom producers,
            Journal journal,
            SegmentWriter writer,
            Upkeep upkeep,
            Scrub scrub,
            SegmentReader reader,
            Executor reads) {}

    final Shared shared;

    private final Executor loop;
    private final Tail tail;
    private final Map<PartitionId, ShardLog> logs = new LinkedHashMap<>();
    private final Queue<Change> inJournal = new ArrayDeque<>();
    private final List<ShardLog> newlySynced = new ArrayList<>();
    private final List<ShardLog> movedWatermarks = new ArrayList<>();
    private final Set<StoredLog> deleted = new HashSet<>();
    private List<Change> unflushed = new ArrayList<>();
    private @Nullable Listener listener;
    private long watermarksSentMillis;
    private long tailSweptMillis;
    private long forgotMillis;

    Shard(Shared shared, Executor loop, long tailBytes) {
        this.shared = shared;
        this.loop = loop;
        tail = new Tail(shared.pool(), this, tailBytes);
    }

    /** Takes on a log that recovery found. */
    void adopt(StoredLog stored) {
        logs.put(stored.partition(), new ShardLog(this, stored, true));
        shared.scrub().add(stored);
    }

    @Override
    public void listen(Listener newListener) {
        listener = newListener;
    }

    @Override
    public Collection<PartitionLog> logs() {
        return List.copyOf(logs.values());
    }

    @Override
    public PartitionLog open(PartitionId partition) {
        return logs.computeIfAbsent(partition, id -> {
            StoredLog stored = new StoredLog(new LogFiles(shared.dataDir(), id), new LogState());
            shared.scrub().add(stored);
            return new ShardLog(this, stored, false);
        });
    }

    @Override
    public void delete(PartitionLog log) {
        if (log instanceof ShardLog own && logs.remove(log.partition(), own)) {
            shared.scrub().remove(own.stored);
            own.delete();
            deleted.add(own.stored);
            flush();
        }
    }

    @Override
    public boolean hasRoom() {
        return tail.hasRoom();
    }

    @Override
    public boolean hasRoomFor(int batchBytes) {
        return hasRoom() && (batchBytes <= Batches.LARGE_BYTES || shared.pool().takesLarge());
    }

    @Override
    public DiskSpace space() {
        return shared.headroom().space();
    }

    @Override
    public void flush() {
        if (!unflushed.isEmpty()) {
            List<Change> changes = unflushed;
            unflushed = new ArrayList<>();
            inJournal.addAll(changes);
            shared.journal().submit(this, changes);
        }
    }

    @Override
    public void tick(long nowMillis, long wallClockMillis) {
        shared.status().tick(nowMillis, wallClockMillis);
        long uptimeMillis = shared.status().uptimeMillis();
        if (!movedWatermarks.isEmpty() && uptimeMillis - watermarksSentMillis >= HIGH_WATERMARK_EVERY_MILLIS) {
            watermarksSentMillis = uptimeMillis;
            flushAll();
        }
        if (!deleted.isEmpty() && uptimeMillis - tailSweptMillis >= SWEEP_TAIL_EVERY_MILLIS) {
            tailSweptMillis = uptimeMillis;
            tail.forget(deleted);
            deleted.clear();
        }
        if (uptimeMillis - forgotMillis >= FORGET_EVERY_MILLIS
                && shared.producers().scarce()) {
            forgotMillis = uptimeMillis;
            logs.values().forEach(log -> log.forgetProducersQuietSince(uptimeMillis - ProducerRoom.QUIET_MILLIS));
            flush();
        }
        shared.writer().tick();
        shared.scrub().tick();
    }

    /** Flushes, high watermarks included. */
    void flushAll() {
        movedWatermarks.forEach(ShardLog::submitHighWatermark);
        movedWatermarks.clear();
        flush();
    }

    Change.Append append(
            StoredLog log, ByteBuffer source, int at, long baseOffset, int leaderEpoch, LongSupplier filePosition) {
        Change.Append batch = tail.store(log, source, at, baseOffset, leaderEpoch, filePosition);
        shared.headroom().taken(batch.sizeBytes());
        submit(batch);
        tail.settle();
        return batch;
    }

    void submit(Change change) {
        unflushed.add(change);
    }

    void watermarkMoved(ShardLog log) {
        movedWatermarks.add(log);
    }

    /** From any thread. */
    boolean post(Runnable task) {
        return shared.status().post(loop, task);
    }

    @Override
    public void committed(int changes) {
        post(() -> onCommitted(changes));
    }

    private void onCommitted(int changes) {
        newlySynced.clear();
        for (int left = changes; left > 0; left--) {
            if (inJournal.remove() instanceof Change.Append batch) {
                ShardLog log = current(batch.log());
                if (log != null && log.noteSynced(batch.endOffset())) {
                    newlySynced.add(log);
                }
            }
        }
        // The listener may delete or cut any of these, so each is asked again when its turn comes.
        for (ShardLog log : newlySynced) {
            if (log.takeSyncedNews() && listener != null) {
                listener.synced(log);
            }
        }
    }

    @Override
    public void writeOut(List<Change.Append> batches, Runnable done) {
        submit(new Change.WriteOut(
                batches,
                () -> post(() -> {
                    boolean hadRoom = hasRoom();
                    done.run();
                    if (!hadRoom && hasRoom() && listener != null) {
                        listener.roomFreed();
                    }
                })));
    }

    @Override
    public void evicted(List<Change.Append> batches) {
        for (Change.Append batch : batches) {
            ShardLog log = current(batch.log());
            if (log != null) {
                log.recent.evict(batch.chunk());
            }
        }
    }

    /** From any thread: brings news to the log on its loop, unless it has been deleted. */
    void tell(StoredLog stored, Consumer<ShardLog> news) {
        post(() -> {
            ShardLog log = current(stored);
            if (log != null) {
                news.accept(log);
            }
        });
    }

    void announceStart(ShardLog log) {
        if (listener != null) {
            listener.startMoved(log);
        }
    }

    void announceDamage(ShardLog log) {
        if (listener != null) {
            listener.damaged(log);
        }
    }

    void announceFlaw(ShardLog log) {
        if (listener != null) {
            listener.flawed(log);
        }
    }

    /** Null if that log has been deleted, whether or not the partition has another now. */
    private @Nullable ShardLog current(StoredLog stored) {
        ShardLog log = logs.get(stored.partition());
        return log != null && log.stored == stored ? log : null;
    }
}
