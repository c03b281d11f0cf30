package io.highwater.broker.fetch;

import io.highwater.broker.replication.ReadableReplica;
import io.highwater.broker.replication.Replicas;
import io.highwater.broker.route.Router;
import io.highwater.metadata.refusal.Refusal;
import io.highwater.storage.Batches;
import io.highwater.storage.Outcome;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Reads some partitions one after another within one limit, travelling from shard to shard. It starts with the first
 * partition in line, whose first batch is read whatever its size, so that no consumer is ever stuck behind one. While
 * a read waits for the disk the next ones start, and their answers are taken in turn.
 */
final class ReadRound {
    private static final int MAX_STARTED = 4;

    private final Router router;
    private final ToLongFunction<Cursor> fromOffset;
    private final Runnable done;
    private final Iterator<Map.Entry<Integer, Queue<Cursor>>> shards;

    private int leftBytes;
    private boolean nothingRead = true;

    private int shard;
    private Queue<Cursor> line = new ArrayDeque<>();
    private @Nullable Replicas replicas;
    private final Deque<Read> started = new ArrayDeque<>();
    private boolean looping;

    /** @param done runs at home, when each cursor holds what was read for it */
    ReadRound(Router router, List<Cursor> cursors, ToLongFunction<Cursor> fromOffset, int maxBytes, Runnable done) {
        this.router = router;
        this.fromOffset = fromOffset;
        this.leftBytes = maxBytes;
        this.done = done;
        Map<Integer, Queue<Cursor>> byShard = new LinkedHashMap<>();
        for (Cursor cursor : cursors) {
            byShard.computeIfAbsent(cursor.shard(), s -> new ArrayDeque<>()).add(cursor);
        }
        shards = byShard.entrySet().iterator();
    }

    void run() {
        if (!shards.hasNext() || full()) {
            done.run();
            return;
        }
        Map.Entry<Integer, Queue<Cursor>> next = shards.next();
        shard = next.getKey();
        line = next.getValue();
        router.toShard(shard, owner -> {
            replicas = owner;
            readLine();
        });
    }

    /** A loop and not a recursion, because reads from memory answer before they return. */
    private void readLine() {
        looping = true;
        while (true) {
            if (!started.isEmpty() && started.element().answer != null) {
                started.remove().take();
            } else if (!line.isEmpty() && mayStart(line.element())) {
                read(line.remove(), started.isEmpty());
            } else {
                break;
            }
        }
        looping = false;
        if (started.isEmpty()) {
            router.toHome(shard, this::run);
        }
    }

    /** Ahead of others, only if their limits leave it all that it asks for. */
    private boolean mayStart(Cursor cursor) {
        if (started.isEmpty()) {
            return !full();
        }
        long claimedBytes = started.stream().mapToLong(read -> read.maxBytes).sum();
        return started.size() < MAX_STARTED && cursor.position().maxBytes() <= leftBytes - claimedBytes;
    }

    /** @param next whether its answer is the next to be taken */
    private void read(Cursor cursor, boolean next) {
        // Probed again: its role may have changed since this round began.
        ReadableReplica replica = cursor.probe(Objects.requireNonNull(replicas));
        long offset = fromOffset.applyAsLong(cursor);
        if (replica == null || !cursor.status().hasRecordsFrom(offset)) {
            return;
        }
        int maxBytes = Math.max(0, Math.min(leftBytes, cursor.position().maxBytes()));
        Read read = new Read(cursor, maxBytes, nothingRead && next);
        if (next) {
            started.addFirst(read);
        } else {
            started.addLast(read);
        }
        long endOffset = cursor.status().visibleEndOffset();
        if (cursor.position().readCommitted()) {
            replica.log().readCommitted(offset, endOffset, maxBytes, read.atLeastOne, read);
        } else {
            replica.log().read(offset, endOffset, maxBytes, read.atLeastOne, read);
        }
    }

    private boolean full() {
        return leftBytes <= 0 && !nothingRead;
    }

    private final class Read implements Outcome<Batches> {
        final Cursor cursor;
        final int maxBytes;
        final boolean atLeastOne;

        @Nullable
        Runnable answer;

        Read(Cursor cursor, int maxBytes, boolean atLeastOne) {
            this.cursor = cursor;
            this.maxBytes = maxBytes;
            this.atLeastOne = atLeastOne;
        }

        @Override
        public void succeeded(Batches batches) {
            answered(() -> keep(batches));
        }

        @Override
        public void refused(Refusal refusal) {
            answered(() -> cursor.fail(refusal, Objects.requireNonNull(replicas).image()));
        }

        private void answered(Runnable with) {
            answer = with;
            if (!looping) {
                readLine();
            }
        }

        void take() {
            Objects.requireNonNull(answer).run();
        }

        private void keep(Batches batches) {
            // A first batch beyond its limit may have taken the room that this read counted on.
            if (batches.sizeBytes() > 0 && (nothingRead || batches.sizeBytes() <= leftBytes)) {
                cursor.hold(batches);
                leftBytes -= batches.sizeBytes();
                nothingRead = false;
                return;
            }
            batches.release();
            if (nothingRead && !atLeastOne) {
                // Those before it gave nothing, so it is first after all.
                read(cursor, true);
            }
        }
    }
}
