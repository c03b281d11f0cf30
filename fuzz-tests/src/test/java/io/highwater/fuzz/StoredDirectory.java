package io.highwater.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.highwater.metadata.PartitionId;
import io.highwater.storage.LogSettings;
import io.highwater.storage.Marker;
import io.highwater.storage.PartitionLog;
import io.highwater.storage.ProducedBatch;
import io.highwater.storage.simulation.SimulatedDisk;
import io.highwater.storage.simulation.TestBatches;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;

/** A data directory with every kind of file, as a store left it, and what its logs held. */
final class StoredDirectory {
    private static final LogSettings SMALL = LogSettings.KEEP_ALL.withSegmentBytes(700);
    static final LogSettings COMPACTED =
            SMALL.withCompaction(new LogSettings.Compaction(Long.MAX_VALUE / 2, 0, Long.MAX_VALUE, 0.1));

    final SortedMap<Path, byte[]> files = new TreeMap<>();
    final Map<PartitionId, LogView> logs = new LinkedHashMap<>();

    /** With those that compaction and deletion have removed since. */
    final Map<PartitionId, Map<Long, ReadRecord>> written = new HashMap<>();

    final UUID id;

    private final SimulatedDisk disk = new SimulatedDisk(0);
    private final MemoryStore store = new MemoryStore(disk, 0);
    private final PartitionLog indexed = open(0, LogSettings.KEEP_ALL);
    private final PartitionLog transactional = open(1, SMALL);
    private final PartitionLog compacted = open(2, COMPACTED);
    private int rounds;

    /** @param killed whether the journal holds what the other files lack */
    StoredDirectory(boolean killed) throws IOException {
        id = store.directoryId();
        for (int i = 0; i < 5; i++) {
            append(indexed, batch(7, i, "big", "x".repeat(30_000 + i)), i / 2);
        }
        PartitionLog deleted = open(3, SMALL);
        append(deleted, TestBatches.of("doomed"), 0);
        for (int i = 0; i < 6; i++) {
            writeRound();
        }
        transactional.advanceStartTo(9);
        append(indexed, TestBatches.of("never committed"), 5);
        indexed.truncateTo(indexed.endOffset() - 1, () -> {});
        for (int i = 0; i < 8; i++) {
            store.pass(400);
        }
        store.logs().delete(deleted);
        writeRound();
        append(open(4, SMALL), TestBatches.of("only in the journal"), 0);
        store.pass(500);
        writeRound();
        for (PartitionLog log : store.logs().logs()) {
            logs.put(log.partition(), LogView.of(store, log));
        }
        if (!killed) {
            store.close();
        }
        collect(MemoryStore.DATA);
    }

    private PartitionLog open(int index, LogSettings settings) {
        PartitionLog log = store.logs().open(new PartitionId(new UUID(1, 1), index));
        log.configure(settings);
        return log;
    }

    private void writeRound() {
        int round = rounds++;
        int epoch = 4 + round / 3;
        append(indexed, batch(8, round, "small", "round " + round), epoch);
        append(compacted, batch(9, round, "k" + round % 2, "v".repeat(200 + round)), epoch);
        for (long producer = 1; producer <= 2; producer++) {
            append(
                    transactional,
                    SampleBatches.validated(SampleBatches.transactional(producer, round * SampleBatches.RECORDS)),
                    epoch);
        }
        for (long producer = 1; producer <= 2; producer++) {
            Marker marker = new Marker(producer, (short) 0, (round + producer) % 3 == 0, 0, round);
            append(transactional, marker.toBatch(TestBatches.TIMESTAMP), epoch);
        }
        List.of(indexed, compacted, transactional).forEach(log -> log.setHighWatermark(log.endOffset()));
    }

    private static ProducedBatch batch(long producer, int sequence, String key, String value) {
        SimpleRecord record =
                new SimpleRecord(TestBatches.TIMESTAMP + sequence, key.getBytes(UTF_8), value.getBytes(UTF_8));
        return SampleBatches.validated(
                MemoryRecords.withIdempotentRecords(Compression.NONE, producer, (short) 0, sequence, record));
    }

    private void append(PartitionLog log, ProducedBatch batch, int epoch) {
        long offset = log.appendAsLeader(batch, epoch).baseOffset();
        Map<Long, ReadRecord> records = written.computeIfAbsent(log.partition(), key -> new HashMap<>());
        ReadRecord.in(store.read(log, offset)).forEach(record -> records.put(record.offset(), record));
    }

    private void collect(Path directory) throws IOException {
        for (String name : disk.list(directory)) {
            Path path = directory.resolve(name);
            if (disk.list(path).isEmpty()) {
                files.put(path, disk.content(path));
            } else {
                collect(path);
            }
        }
    }
}
