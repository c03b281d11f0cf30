package io.highwater.storage;

import static io.highwater.storage.SimulatedStore.A;
import static io.highwater.storage.SimulatedStore.DATA;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.highwater.metadata.refusal.ErrorCode;
import io.highwater.storage.disk.Disk;
import io.highwater.storage.disk.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files whose checksums hold, but whose content is impossible. The log has two segments, and an index for the first. */
class MalformedFilesTest {
    // Places in the catalog.
    private static final int JOURNAL_SIZE = 25;
    private static final int UPTIME = 49;
    private static final int ACTIVE_SIZE = 248;

    private final SimulatedStore broker = new SimulatedStore(1);
    private final LogFiles files = new LogFiles(DATA, A);
    private List<String> values;

    @BeforeEach
    void start() throws IOException {
        broker.start().log(A).configure(LogSettings.KEEP_ALL.withSegmentBytes(80_000));
        values = broker.fill(A, 80);
        broker.restartCleanly();
    }

    private ByteBuffer content(Path file) throws IOException {
        return ByteBuffer.wrap(broker.disk.content(file));
    }

    private void overwrite(Path path, ByteBuffer bytes) throws IOException {
        try (DiskFile file = broker.disk.open(path, Disk.Access.WRITE)) {
            file.write(bytes, 0);
            file.sync();
        }
    }

    private void forgeCatalog(UnaryOperator<ByteBuffer> change) throws IOException {
        Path path = DATA.resolve(Catalog.FILE);
        ByteBuffer catalog = change.apply(content(path));
        overwrite(path, catalog.putInt(0, Checksum.of(0, catalog, 4, catalog.getInt(4) - 4)));
    }

    private void assertSalvaged() throws IOException {
        broker.restartAfterPowerCut();
        assertThat(broker.log(A).damaged()).isTrue();
        broker.repair(A);
        assertThat(broker.values(A)).isEqualTo(values);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "a journal of no size, 29, 0",
        "a replay from before the journal, 33, -1",
        "more to replay than the journal holds, 41, 1",
        "a negative partition, 78, -1",
        "a log that is ahead of the journal, 82, 1",
        "an entry of no length, 58, 0",
        "an entry longer than its frame, 58, 99999",
        "a start beyond the end, 94, 81",
        "a high watermark beyond the end, 102, 81",
        "more segments than the entry holds, 156, 99",
        "a negative offset, 160, -1",
        "a gap between segments, 172, 3"
    })
    void suchACatalogIsRebuilt(String what, int position, int number) throws IOException {
        forgeCatalog(catalog -> catalog.putInt(position, number));

        assertSalvaged();
    }

    @Test
    void aJournalIsNotCutToAFalseSizeAndTakenForComplete() throws IOException {
        broker.write(A, 0, "first");
        broker.write(A, 0, "beyond the false size");
        long journalBytes = broker.disk.sizeBytes(broker.journalFile());
        forgeCatalog(catalog -> catalog.putLong(JOURNAL_SIZE, Disk.BLOCK_BYTES));

        assertSalvaged();
        assertThat(broker.disk.sizeBytes(broker.files(DATA, ".set-aside").get(0)))
                .isEqualTo(journalBytes);
    }

    @Test
    void aRunningTimeJustBelowTheLimitDoesNotSpoilTheNextCatalog() throws IOException {
        forgeCatalog(catalog -> catalog.putLong(UPTIME, Malformed.LIMIT - 1));
        broker.restartAfterPowerCut();
        broker.idle();

        broker.restartCleanly();

        assertThat(broker.log(A).damaged()).isFalse();
    }

    @Test
    void aFalseSegmentLengthNeitherLengthensItsFileNorKeepsARepairWaitingForSpace() throws IOException {
        broker.write(A, 0, "journalled");
        forgeCatalog(catalog -> catalog.putInt(ACTIVE_SIZE, 1 << 20));

        broker.restartAfterPowerCut();
        broker.restartAfterPowerCut();
        broker.idle();

        assertThat(broker.bytesOnDisk(A)).isLessThan(100_000);
        assertThat(broker.log(A).damaged()).isTrue();
        assertThat(broker.log(A).hasSpaceToRepair()).isTrue();
        broker.repair(A);
        assertThat(broker.values(A)).isEqualTo(values.subList(0, 79));
        assertThat(broker.files(A, ".set-aside"))
                .anyMatch(path ->
                        path.endsWith(files.setAside(80, Long.MAX_VALUE, 1).getFileName()));
    }

    @Test
    void aFalseBatchLengthTakesNoMoreMemoryThanTheFileHasBytes() throws IOException {
        Path path = files.file(0, LogFiles.SEGMENT);
        overwrite(path, content(path).putInt(BatchFormat.LENGTH, 70 << 20));
        ChunkPool pool = new ChunkPool(1 << 20);
        List<Integer> taken = new ArrayList<>();
        IntFunction<Chunk> memory = bytes -> {
            taken.add(bytes);
            return pool.take(bytes);
        };

        try (SegmentCursor cursor = new SegmentCursor(
                broker.disk, memory, path, Segment.empty(0), Segment.unread(0, 1L << 40), null, Disk.BLOCK_BYTES)) {
            assertThatThrownBy(cursor::next).isInstanceOf(DamagedBytes.class);
        }

        assertThat(taken).isNotEmpty().allMatch(bytes -> bytes <= Disk.BLOCK_BYTES);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "a marker beyond its segment, 80, 900, 82",
        "a transaction that begins after its marker, 83, 81, 82",
        "a stable offset beyond the marker, 80, 81, 900"
    })
    void suchAnAbortIsRebuiltAndHidesNoOther(String what, long firstOffset, long markerOffset, long stableOffset)
            throws IOException {
        TransactionalLog log = new TransactionalLog(new KeyedLog(broker, A));
        for (int producer = 1; producer <= 2; producer++) {
            log.write(producer, "aborted=" + producer);
            log.end(producer, false);
        }
        broker.restartCleanly();
        broker.commit(A);
        assertThat(log.abortedBetween(80, 84)).hasSize(2);
        AbortIndex index = new AbortIndex(
                files, files.offsets(broker.disk, LogFiles.ABORTS).get(0));
        index.note(0, new AbortedTransaction(1, firstOffset, markerOffset, stableOffset));
        index.writeNoted(broker.disk);

        assertThat(log.abortedBetween(80, 84))
                .extracting(AbortedTransaction::markerOffset)
                .containsExactly(81L, 83L);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "a negative length, 4, -5",
        "a length of gigabytes, 4, 2000000000",
        "an entry that is cut short, 4, 10",
        "an unknown entry, 16, 0",
        "a negative partition, 33, -1",
        "a negative offset, 45, -1",
        "an offset that sums overflow from, 45, 2147483647",
        "a batch longer than its frame, 53, 99999",
        "a batch that leads backwards, 53, -41"
    })
    void suchAJournalIsDamagedEvenInItsLastCommit(String what, int position, int number) throws IOException {
        broker.write(A, 0, "lost");
        String name = broker.journalFile().toString();
        long id = Long.parseUnsignedLong(name.substring(name.lastIndexOf('-') + 1, name.lastIndexOf('.')), 16);
        ByteBuffer journal = content(broker.journalFile()).putInt(position, number);
        journal.putInt(0, JournalFormat.headerCrc(id, journal, 0));
        int length = Math.floorMod(journal.getInt(JournalFormat.LENGTH), Disk.BLOCK_BYTES / 2);
        int crc =
                Checksum.of(id + journal.getLong(JournalFormat.POSITION), journal, JournalFormat.HEADER_BYTES, length);
        overwrite(broker.journalFile(), journal.putInt(JournalFormat.HEADER_BYTES + length, crc));

        assertSalvaged();
    }

    @Test
    void aBatchThatReachesBeyondItsSegmentIsDamageAndNoEmptyRead() throws IOException {
        Path path = files.file(0, LogFiles.SEGMENT);
        ByteBuffer segment = content(path).putInt(BatchFormat.LAST_OFFSET_DELTA, 1_000);
        overwrite(path, segment.putInt(BatchFormat.CRC, BatchFormat.computeCrc(segment, 0)));

        assertThat(broker.read(A, 0, 80, 1, true).error()).isEqualTo(ErrorCode.KAFKA_STORAGE_ERROR);
        assertThat(broker.log(A).damaged()).isTrue();
    }

    @Test
    void suchAnIndexIsRebuilt() throws IOException {
        SlotFile index = new SlotFile(files, 0, LogFiles.INDEX, Segment.PLACE_BYTES);
        index.note(0, new Segment(0, 5, -1, 0, SegmentTimes.NONE, 0).placeBytes());
        index.writeNoted(broker.disk);

        assertThat(SimulatedStore.drain(broker.read(A, 70, 71, 1, true).value()))
                .containsExactly(values.get(70));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({"in a segment that the log lacks, 3, false", "from before a swap that is lost with the catalog, 0, true"
    })
    void aSnapshotOfAnotherPlaceMisleadsNoTruncation(String what, long baseOffset, boolean catalogLost)
            throws IOException {
        Segment place = new Segment(baseOffset, 5, 100, 0, SegmentTimes.NONE, 0);
        new ProducerSnapshots(broker.disk).write(files, place, new Producers(), true);
        if (catalogLost) {
            broker.store.close();
            broker.disk.delete(DATA.resolve(Catalog.FILE));
            broker.start().repair(A);
        }

        broker.truncate(A, 10);

        assertThat(broker.log(A).damaged()).isFalse();
        assertThat(broker.values(A)).isEqualTo(values.subList(0, 10));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({"a negative size, 20, -1", "another offset, 16, 9", "more producers than it holds, 77, 5"})
    void suchASnapshotIsPassedOver(String what, int position, int number) throws IOException {
        long offset = files.offsets(broker.disk, LogFiles.SNAPSHOT).get(0);
        Path path = files.file(offset, LogFiles.SNAPSHOT);
        ByteBuffer snapshot = content(path).putInt(position, number);
        overwrite(path, snapshot.putInt(0, Checksum.of(offset, snapshot, 4, snapshot.limit() - 4)));

        assertThat(new ProducerSnapshots(broker.disk).producersAt(files, offset))
                .isNull();
        broker.truncate(A, 78);
        assertThat(broker.values(A)).isEqualTo(values.subList(0, 78));
    }
}
