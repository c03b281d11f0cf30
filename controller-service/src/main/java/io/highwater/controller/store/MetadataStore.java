package io.highwater.controller.store;

import io.highwater.controller.rules.Entries;
import io.highwater.kit.DaemonThreads;
import io.highwater.kit.controller.Event;
import io.highwater.kit.controller.EventQuery;
import io.highwater.metadata.ChangeSet;
import io.highwater.metadata.ClusterImage;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes committed changes to the database behind the image, on a thread of its own, so that no decision waits for
 * SQL. Calls take effect in the order in which they are made.
 */
public final class MetadataStore implements AutoCloseable {
    /** Bounds the memory of waiting changes. Only a database that is this far behind holds the caller up. */
    private static final int MAX_WAITING_WEIGHT = 100_000;

    private final Path directory;
    private final Consumer<Throwable> onFailure;
    private final ExecutorService thread = Executors.newSingleThreadExecutor(new DaemonThreads("metadata-store"));
    private final Semaphore room = new Semaphore(MAX_WAITING_WEIGHT);
    private final EventHistory history = new EventHistory();
    private @Nullable Database database;
    private volatile boolean stopped;

    /** @param onFailure told when a write fails, after which the store takes no more */
    public MetadataStore(Path directory, Consumer<Throwable> onFailure) {
        this.directory = directory;
        this.onFailure = onFailure;
    }

    /** Starts from nothing, without waiting for the schema. */
    public void startEmpty() {
        history.replaceWith(List.of());
        write(0, () -> replaceDatabase(null));
    }

    /** Replaces all content with a snapshot's, and gives its image. */
    public ClusterImage restore(Path snapshot) {
        return CompletableFuture.supplyAsync(
                        () -> {
                            Database restored = replaceDatabase(snapshot);
                            history.replaceWith(restored.events());
                            return restored.image();
                        },
                        thread)
                .join();
    }

    /** @param before the image that the set changes */
    public void apply(long raftIndex, ChangeSet set, ClusterImage before) {
        List<Event> events = history.record(set, before);
        write(Math.min(Entries.weight(set.changes()), MAX_WAITING_WEIGHT), () -> open().apply(raftIndex, set, events));
    }

    /** Writes everything applied so far to a file, and then runs the rest of the work on the store's thread too. */
    public CompletableFuture<Void> export(Path file, Runnable then) {
        return CompletableFuture.runAsync(
                () -> {
                    open().export(file);
                    then.run();
                },
                thread);
    }

    /** Newest first, with everything applied so far. It does not wait for the database. */
    public List<Event> events(EventQuery query) {
        return history.find(query);
    }

    private void write(int weight, Runnable work) {
        room.acquireUninterruptibly(weight);
        thread.execute(() -> {
            try {
                if (!stopped) {
                    work.run();
                }
            } catch (RuntimeException | Error e) {
                stopped = true;
                onFailure.accept(e);
            } finally {
                room.release(weight);
            }
        });
    }

    private Database open() {
        if (stopped || database == null) {
            // Writes have been skipped, so a snapshot taken now would lack them.
            throw new IllegalStateException("The metadata database is closed");
        }
        return database;
    }

    private Database replaceDatabase(@Nullable Path snapshot) {
        closeDatabase();
        database = new Database(directory, snapshot);
        return database;
    }

    private void closeDatabase() {
        if (database != null) {
            database.close();
            database = null;
        }
    }

    /** Writes that take long are dropped: they are in the Raft log, from which the next start applies them. */
    @Override
    public void close() {
        thread.execute(this::closeDatabase);
        thread.shutdown();
        try {
            if (!thread.awaitTermination(2, TimeUnit.SECONDS)) {
                stopped = true;
                thread.awaitTermination(10, TimeUnit.SECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
