package io.highwater.storage;

import io.highwater.storage.disk.Disk;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** All the logs of one broker. */
public interface LogStore extends AutoCloseable {
    /** The system property that turns {@link #lostChunks} on. */
    String FIND_LEAKS = "io.highwater.findLeaks";

    /**
     * Locks the directories, checks their format and owner, and recovers. Blocks, and needs none of the executors to run.
     *
     * @param randomIds gives the ids of new directories and journals, and the secrets under which compaction hashes keys
     * @param onDiskFailure told once, on a storage thread, when a write or a sync fails. Nothing is reported as synced
     *     after that, and the process should exit.
     * @throws IOException with a message for the operator, if the directory is in use, belongs to someone else, has a
     *     newer format or cannot be written
     */
    static LogStore open(
            Disk disk,
            StoreSettings settings,
            StoreOwner owner,
            StoreExecutors executors,
            Supplier<UUID> randomIds,
            Consumer<Throwable> onDiskFailure)
            throws IOException {
        return JournalledStore.open(disk, settings, owner, executors, randomIds, onDiskFailure);
    }

    /** The logs of the partitions whose {@link io.highwater.metadata.PartitionId#shard} is this index. */
    LogShard shard(int index);

    /** Random. It is new whenever the store is new, and when the store may have lost whole logs without a trace. */
    UUID directoryId();

    /** The controllers' history that these logs belong to, once it has been pinned. */
    Optional<UUID> metadataHistory();

    /** Blocks until it is durable. */
    void pinMetadataHistory(UUID history) throws IOException;

    /** For any thread but an event loop's: it asks the disk for its free space. */
    StoreStatistics statistics() throws IOException;

    /** Where the memory was taken that garbage collection has found unreleased, such as that of {@link Batches}. */
    List<String> lostChunks();

    /**
     * Writes everything to the segment files and releases the directories. Called once the loops have stopped using their
     * shards. It does the work on the calling thread, whether or not the executors still run.
     */
    @Override
    void close() throws IOException;
}
