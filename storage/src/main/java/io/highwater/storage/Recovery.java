package io.highwater.storage;

import io.highwater.metadata.PartitionId;
import io.highwater.storage.disk.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings the logs to what the catalog and the journal say, and checkpoints them all, after which the old journal is not
 * needed. Every step can be taken again, so a crash in the middle costs nothing.
 */
final class Recovery {
    private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);

    /** Bounds the memory of a replay. */
    private static final long WRITE_OUT_EVERY_BYTES = 32 << 20;

    private final Disk disk;
    private final Path dataDir;
    private final Catalog catalog;
    private final StoredLogs stored;
    private final SegmentReader reader;
    private final Map<PartitionId, StoredLog> logs = new LinkedHashMap<>();

    /** The logs whose last block may be torn, until it has been put back. */
    private final Set<StoredLog> unrestored = new HashSet<>();

    private boolean journalLost;
    private long writtenOutAt;

    Recovery(Disk disk, Path dataDir, Catalog catalog, StoredLogs stored, SegmentReader reader) {
        this.disk = disk;
        this.dataDir = dataDir;
        this.catalog = catalog;
        this.stored = stored;
        this.reader = reader;
    }

    Collection<StoredLog> logs() {
        return logs.values();
    }

    /** Whether the journal was needed, and is missing or damaged. */
    boolean journalLost() {
        return journalLost;
    }

    void run(Path journalFile) throws IOException {
        Checkpoint checkpoint = catalog.checkpoint();
        if (checkpoint.journalSpent() || !disk.exists(journalFile)) {
            loadLogs(!checkpoint.journalSpent());
        } else {
            // A killed process may have left frames in the page cache, and nothing may be built on those.
            SmallFiles.cutAndSync(disk, journalFile, Long.MAX_VALUE);
            try (JournalReader journal = new JournalReader(disk, journalFile, checkpoint)) {
                loadLogs(!journal.isIntact());
                writtenOutAt = checkpoint.replayFrom();
                stored.reach(journal.read(this::logFor, this::replay));
            }
        }
        adoptUnknownDirectories();
        for (StoredLog log : logs.values()) {
            if (journalLost) {
                stored.markDirty(log);
                log.state.markDamagedFrom(log.journalledEndOffset());
            }
            if (log.state.damaged()) {
                LOG.warn("The log in {} is damaged from offset {}", log.files.directory(), log.state.damagedFrom);
            }
        }
        stored.checkpointAll();
        for (StoredLog log : logs.values()) {
            stored.sweeper.discardDrafts(log);
        }
    }

    private void loadLogs(boolean lost) throws IOException {
        journalLost = lost;
        for (PartitionId partition : catalog.partitions()) {
            StoredLog log = add(partition, catalog.entry(partition).state());
            if (log.state.compaction.swapPending != CompactionState.NO_SWAP) {
                stored.markDirty(log);
            }
            stored.sweeper.resume(log);
            checkLengths(log);
            if (lost) {
                // The files may be all that is left of what followed the checkpoint.
                stored.cutter.salvage(log);
                log.state.cutPending = false;
            } else {
                unrestored.add(log);
                if (log.state.cutPending) {
                    stored.cutter.cutFiles(log);
                    stored.sweeper.sweep(log);
                    stored.markDirty(log);
                }
            }
        }
        if (lost) {
            adoptUnknownDirectories();
        }
    }

    private StoredLog add(PartitionId partition, LogState state) {
        StoredLog log = new StoredLog(new LogFiles(dataDir, partition), state);
        logs.put(partition, log);
        if (state.hasSegmentBelowStart()) {
            stored.reviews.soon(log);
        }
        return log;
    }

    private void checkLengths(StoredLog log) throws IOException {
        for (Segment segment : log.state.segments()) {
            long fileBytes = disk.sizeBytes(log.files.file(segment.baseOffset(), LogFiles.SEGMENT));
            if (fileBytes < segment.sizeBytes()) {
                log.shortFile = Segment.unread(segment.baseOffset(), fileBytes);
                if (segment.endOffset() <= log.state.damagedFrom) {
                    log.state.markDamagedFrom(reader.firstBadOffset(log.files, segment));
                    stored.markDirty(log);
                }
                return;
            }
        }
    }

    /** Segments that nothing vouches for may still be the last copy of something. */
    private void adoptUnknownDirectories() throws IOException {
        for (String name : disk.list(dataDir)) {
            PartitionId partition = LogFiles.partitionOf(name).orElse(null);
            if (partition != null && !logs.containsKey(partition)) {
                adopt(new LogFiles(dataDir, partition));
            }
        }
    }

    private void adopt(LogFiles files) throws IOException {
        List<Long> segments = files.offsets(disk, LogFiles.SEGMENT);
        long start = files.offsets(disk, LogFiles.START).stream().reduce(0L, Math::max);
        if (start > 0 || !segments.isEmpty()) {
            int upToStart = Sorted.countLeading(segments, offset -> offset <= start);
            LogState state = new LogState();
            state.restartAt(upToStart == 0 ? start : segments.get(upToStart - 1), PartitionLog.NO_EPOCH);
            state.startOffset = start;
            state.highWatermark = start;
            StoredLog log = add(files.partition(), state);
            stored.cutter.salvage(log);
            stored.markDirty(log);
        }
    }

    private @Nullable StoredLog logFor(PartitionId partition, long position) {
        StoredLog log = logs.get(partition);
        if (log == null) {
            return add(partition, new LogState());
        }
        // An entry in the catalog supersedes all that came before it, the partition's earlier logs included.
        return position < log.state.journalPosition ? null : log;
    }

    private void replay(Change.Journalled change, long position) throws IOException {
        StoredLog log = change.log();
        stored.reach(position);
        if (unrestored.remove(log)) {
            stored.appender.restoreLastBlock(log, catalog.entry(log.partition()).lastBlock());
        }
        if (change instanceof Change.Append batch && !log.continuesWith(batch)) {
            // After a lost journal it was salvaged already. Otherwise a deletion follows, or something is missing.
            if (!journalLost) {
                log.state.markDamagedFrom(Math.min(batch.baseOffset(), log.journalledEndOffset()));
                stored.markDirty(log);
            }
            return;
        }
        stored.apply(change);
        if (log.deleted) {
            logs.remove(log.partition());
        }
        if (position - writtenOutAt >= WRITE_OUT_EVERY_BYTES) {
            stored.writeAllUnwritten();
            writtenOutAt = position;
        }
    }
}
