package io.highwater.storage;

import io.highwater.metadata.ChangeSet;
import io.highwater.metadata.backup.Inventory;
import io.highwater.storage.disk.Disk;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lists the logs of a stopped broker. It recovers them as a start does, so the next start finds just what is listed. */
public final class StoreInventory {
    private StoreInventory() {}

    public static Inventory of(
            Disk disk, StoreSettings settings, Supplier<UUID> randomIds, @Nullable ChangeSet metadata, long nowMillis)
            throws IOException {
        StoreOwner owner = Identity.read(disk, settings.dataDir())
                .orElseThrow(() -> new IOException(settings.dataDir() + " is no broker's data directory."))
                .owner();
        // A start would take that for a lost journal, and mark every log as damaged.
        if (new JournalFiles(settings.journalDir(), owner).existing(disk).isEmpty()) {
            throw new IOException(settings.journalDir() + " holds no journal of " + owner
                    + ". Name its journal directory. If the journal is lost, start and stop the broker first.");
        }
        // Opening and closing do their work on this thread.
        Executor unused = task -> {};
        List<Throwable> failures = new ArrayList<>();
        Inventory inventory;
        try (LogStore store = LogStore.open(
                disk,
                settings,
                owner,
                new StoreExecutors(List.of(unused), unused, unused, unused),
                randomIds,
                failures::add)) {
            inventory = new Inventory(
                    owner.clusterId(),
                    store.metadataHistory().orElse(null),
                    owner.brokerId(),
                    store.directoryId(),
                    nowMillis,
                    metadata,
                    store.shard(0).logs().stream().map(StoreInventory::describe).toList());
        }
        if (!failures.isEmpty()) {
            throw new IOException(settings.dataDir() + " cannot be written: " + failures.get(0), failures.get(0));
        }
        return inventory;
    }

    private static Inventory.Log describe(PartitionLog log) {
        List<Inventory.Epoch> epochs = new ArrayList<>();
        EpochEnd run = new EpochEnd(log.lastEpoch(), log.endOffset());
        while (run.epoch() != PartitionLog.NO_EPOCH && run.endOffset() >= log.highWatermark()) {
            epochs.add(0, new Inventory.Epoch(run.epoch(), run.endOffset()));
            run = log.endOfEpoch(run.epoch() - 1);
            if (run.endOffset() <= log.startOffset()) {
                break;
            }
        }
        return new Inventory.Log(
                log.partition(),
                log.damaged(),
                log.highWatermark(),
                log.epochAt(log.highWatermark() - 1),
                log.endOffset(),
                epochs);
    }
}
