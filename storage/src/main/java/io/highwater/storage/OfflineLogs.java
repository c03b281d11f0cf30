package io.highwater.storage;

import io.highwater.metadata.PartitionId;
import io.highwater.storage.disk.Disk;
import io.highwater.storage.disk.FileDisk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/** Reads the logs of a broker that has stopped or was killed, from its segments and its journal. It changes nothing. */
public final class OfflineLogs {
    private OfflineLogs() {}

    /** As below, for a real data directory that holds its own journal. */
    public static void forEachBatch(Path dataDir, BiConsumer<PartitionId, ByteBuffer> batches) throws IOException {
        forEachBatch(new FileDisk(), StoreSettings.in(dataDir), batches);
    }

    /**
     * Hands on every batch that ends after its log's start, checked, and each partition's in order. Those that compaction
     * left empty are among them. A buffer is valid only during the call.
     *
     * @throws IOException if anything is damaged
     */
    public static void forEachBatch(Disk disk, StoreSettings settings, BiConsumer<PartitionId, ByteBuffer> batches)
            throws IOException {
        Path dataDir = settings.dataDir();
        Identity identity =
                Identity.read(disk, dataDir).orElseThrow(() -> new IOException(dataDir + " holds no store."));
        Map<PartitionId, StoredLog> logs = new LinkedHashMap<>();
        Checkpoint checkpoint;
        try (Catalog catalog = Catalog.load(disk, dataDir, Disk.Access.READ)) {
            if (catalog == null) {
                throw new IOException("The catalog in " + dataDir + " is missing or damaged.");
            }
            checkpoint = catalog.checkpoint();
            for (PartitionId partition : catalog.partitions()) {
                logs.put(
                        partition,
                        new StoredLog(
                                new LogFiles(dataDir, partition),
                                catalog.entry(partition).state()));
            }
        }
        if (checkpoint.journalSpent()) {
            readSegments(disk, logs.values(), batches);
            return;
        }
        Path journalFile = new JournalFiles(settings.journalDir(), identity.owner()).file(checkpoint.journalId());
        try (JournalReader journal = new JournalReader(disk, journalFile, checkpoint)) {
            if (!journal.isIntact()) {
                throw new IOException(journalFile + " is damaged.");
            }
            JournalReader.Logs uncovered = (partition, position) -> {
                StoredLog log =
                        logs.computeIfAbsent(partition, id -> new StoredLog(new LogFiles(dataDir, id), new LogState()));
                return position < log.state.journalPosition ? null : log;
            };
            // Only what follows a partition's last deletion counts.
            Map<PartitionId, Integer> deletionsAhead = new HashMap<>();
            journal.read(uncovered, (change, position) -> {
                if (change instanceof Change.Delete) {
                    deletionsAhead.merge(change.log().partition(), 1, Integer::sum);
                }
            });
            readSegments(
                    disk,
                    logs.values().stream()
                            .filter(log -> !deletionsAhead.containsKey(log.partition()))
                            .toList(),
                    batches);
            journal.read(uncovered, (change, position) -> {
                PartitionId partition = change.log().partition();
                if (change instanceof Change.Delete) {
                    deletionsAhead.merge(partition, -1, Integer::sum);
                } else if (change instanceof Change.Append batch && deletionsAhead.getOrDefault(partition, 0) == 0) {
                    batches.accept(partition, batch.bytes());
                }
            });
        }
    }

    private static void readSegments(Disk disk, Collection<StoredLog> logs, BiConsumer<PartitionId, ByteBuffer> batches)
            throws IOException {
        SegmentReader reader = new SegmentReader(disk, new ChunkPool(2L * ChunkPool.STANDARD_BYTES));
        for (StoredLog log : logs) {
            long startOffset = log.state.startOffset;
            for (Segment segment : log.extent().segmentsBetween(startOffset, Long.MAX_VALUE)) {
                Segment start = Segment.empty(segment.baseOffset());
                Path file = fileOf(disk, log, segment.baseOffset());
                try (SegmentCursor cursor = reader.scan(file, start, segment, log.state.epochs)) {
                    while (cursor.next()) {
                        if (cursor.passed().endOffset() > startOffset) {
                            batches.accept(log.partition(), cursor.batch());
                        }
                    }
                }
            }
        }
    }

    /** The broker may have stopped in the middle of a swap. */
    private static Path fileOf(Disk disk, StoredLog log, long baseOffset) throws IOException {
        Path draft = log.files.draft(baseOffset, log.state.compaction.pass);
        return log.state.compaction.swapPending == baseOffset && disk.exists(draft)
                ? draft
                : log.files.file(baseOffset, LogFiles.SEGMENT);
    }
}
