package io.highwater.storage;

import static io.highwater.storage.SimulatedStore.A;
import static io.highwater.storage.SimulatedStore.B;
import static io.highwater.storage.SimulatedStore.DATA;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.metadata.PartitionId;
import io.highwater.storage.simulation.TestBatches;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** With the default settings, but for the rate. The first pass begins a minute after the start. */
class ScrubTest {
    private static final long MINUTE = 60_000;
    private static final long WEEK = Duration.ofDays(7).toMillis();
    private static final int RATE = 1 << 20;
    private static final int BATCH_BYTES =
            TestBatches.of("0" + "x".repeat(1000)).bytes().limit();

    private final SimulatedStore broker = new SimulatedStore(1);

    @BeforeEach
    void start() throws IOException {
        broker.settings = broker.settings.withScrub(new ScrubSettings(RATE, ScrubSettings.DEFAULT.intervalMillis()));
        broker.start();
    }

    private ScrubStatistics scrub() throws IOException {
        return broker.store.statistics().scrub();
    }

    private List<String> writeThreeSegmentsOfFourBatches() {
        broker.log(A).configure(LogSettings.KEEP_ALL.withSegmentBytes(5_000));
        List<String> values = broker.fill(A, 12);
        broker.commit(A);
        broker.idle();
        broker.events.clear();
        return values;
    }

    private long writeMegabytes(PartitionId partition, int count) {
        for (int i = 0; i < 20 * count; i++) {
            broker.write(partition, 0, "x".repeat(50_000));
        }
        broker.idle();
        return broker.log(partition).sizeBytes();
    }

    private void flipBit(int segment, int position) throws IOException {
        broker.disk.flipBit(broker.files(A, ".log").get(segment), position);
    }

    @ParameterizedTest(name = "segment {0}, byte {1} of its second batch")
    @CsvSource({"0, 500", "1, 7", "1, 11", "1, 15", "2, 500"})
    void aBadBatchThatNobodyReadsIsFoundAndTheLogWorksOnUntilItIsGivenUp(int segment, int position) throws IOException {
        List<String> values = writeThreeSegmentsOfFourBatches();
        flipBit(segment, BATCH_BYTES + position);

        broker.jump(MINUTE);

        assertThat(broker.events).containsExactly("flawed");
        assertThat(scrub().flaws()).isEqualTo(1);
        assertThat(broker.log(A).damaged()).isFalse();
        broker.write(A, 0, "more");

        assertThat(broker.log(A).giveUpFlawed()).isTrue();
        broker.repair(A);
        broker.jump(MINUTE);

        assertThat(broker.values(A)).isEqualTo(values.subList(0, 4 * segment + 1));
        assertThat(broker.log(A).flawed()).isFalse();
        assertThat(scrub().flawedLogs()).isZero();
    }

    @Test
    void aSegmentThatGoesMissingIsFoundByTheNextPassAWeekLater() throws IOException {
        writeThreeSegmentsOfFourBatches();
        broker.jump(MINUTE);
        broker.disk.delete(broker.files(A, ".log").get(1));

        broker.jump(WEEK - 2 * MINUTE);
        assertThat(broker.log(A).flawed()).isFalse();
        broker.jump(2 * MINUTE);
        assertThat(broker.log(A).flawed()).isTrue();
    }

    @Test
    void aFlawIsReportedEachMinuteAndAfterARestartUntilItsSegmentIsDeleted() throws IOException {
        writeThreeSegmentsOfFourBatches();
        flipBit(0, 500);
        broker.jump(MINUTE);
        broker.jump(MINUTE);
        broker.disk.killProcess();
        broker.start();

        assertThat(scrub().flawedLogs()).isEqualTo(1);
        broker.jump(MINUTE);
        assertThat(broker.events).containsExactly("flawed", "flawed", "flawed");

        broker.log(A).advanceStartTo(4);
        broker.settle();
        assertThat(broker.log(A).giveUpFlawed()).isFalse();
        broker.jump(MINUTE);
        assertThat(scrub().flawedLogs()).isZero();
    }

    @Test
    void itKeepsToItsRate() throws IOException {
        long bytes = writeMegabytes(A, 10);
        broker.tick(MINUTE);
        long before = broker.disk.bytesRead();

        broker.pass(5_000);
        assertThat(broker.disk.bytesRead() - before).isBetween(4L * RATE, 6L * RATE);

        broker.pass(7_000);
        assertThat(scrub().readBytes()).isEqualTo(bytes);
        assertThat(scrub().passEndedMillis()).isPositive();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void itGoesOnWhereItWasAfterARestart(boolean clean) throws IOException {
        long bytes = writeMegabytes(A, 2) + writeMegabytes(B, 8);
        broker.tick(MINUTE);
        broker.pass(5_000);
        if (clean) {
            broker.store.close();
        } else {
            broker.tick(MINUTE);
            broker.settle();
        }
        long left = bytes - scrub().readBytes();
        broker.disk.killProcess();

        broker.start().tick(MINUTE);
        broker.pass(12_000);

        assertThat(left).isBetween(2L * RATE, 6L * RATE);
        assertThat(scrub().readBytes()).isBetween(left, left + 2 * SegmentIndex.INTERVAL_BYTES);
        long endedMillis = scrub().passEndedMillis();
        broker.disk.killProcess();
        broker.start().jump(2 * MINUTE);
        assertThat(scrub().readBytes()).isZero();
        assertThat(scrub().passEndedMillis()).isPositive().isEqualTo(endedMillis);
    }

    @Test
    void aGarbledPlaceStartsANewPass() throws IOException {
        writeThreeSegmentsOfFourBatches();
        broker.jump(MINUTE);
        broker.store.close();
        broker.disk.flipBit(DATA.resolve(ScrubPlace.FILE), 11);

        broker.start().jump(MINUTE);

        assertThat(scrub().readBytes()).isEqualTo(broker.log(A).sizeBytes());
    }

    @ParameterizedTest
    @CsvSource({
        ".index, true",
        ".index, false",
        ".aborted, true",
        ".aborted, false",
        ".producers, true",
        ".producers, false"
    })
    void aFileBesideASegmentIsWrittenAgain(String suffix, boolean missing) throws IOException {
        broker.log(A).configure(LogSettings.KEEP_ALL.withSegmentBytes(150_000));
        TransactionalLog transactions = new TransactionalLog(new KeyedLog(broker, A));
        for (int i = 0; i < 50; i++) {
            transactions.write(i % 3, "k=" + "x".repeat(10_000));
            transactions.end((i + 2) % 3, i % 2 == 0);
        }
        broker.idle();
        List<Path> files = broker.files(A, suffix);
        List<byte[]> contents = new ArrayList<>();
        for (Path file : files) {
            contents.add(broker.disk.content(file));
            if (missing) {
                broker.disk.delete(file);
            } else {
                broker.disk.flipBit(file, 20);
            }
        }

        broker.jump(MINUTE);

        assertThat(files).hasSizeGreaterThan(2);
        assertThat(scrub().rebuiltFiles()).isEqualTo(files.size());
        for (int i = 0; i < files.size(); i++) {
            assertThat(broker.disk.content(files.get(i))).isEqualTo(contents.get(i));
        }
        assertThat(scrub().flaws()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"cut", "retention", "deletion"})
    void filesThatChangeUnderItAreNoFlaw(String change) throws IOException {
        writeThreeSegmentsOfFourBatches();
        broker.disk.beforeOpening(broker.files(A, ".log").get(1), () -> {
            switch (change) {
                case "cut" -> broker.truncate(A, 5);
                case "retention" -> broker.log(A).advanceStartTo(9);
                default -> broker.shard(A).delete(broker.log(A));
            }
            broker.settle();
            broker.events.add("changed");
        });

        broker.jump(MINUTE);

        assertThat(broker.events).contains("changed").doesNotContain("flawed");
        assertThat(scrub().flaws()).isZero();
        assertThat(scrub().passEndedMillis()).isPositive();
    }

    @Test
    void manySmallLogsAreSpreadOutAndBetweenPassesTheDiskIsLeftAlone() throws IOException {
        for (int index = 0; index < 2_000; index++) {
            PartitionLog log = broker.log(new PartitionId(new UUID(2, 2), index));
            if (index % 10 == 0) {
                broker.write(log.partition(), 0, "v");
            }
        }
        broker.jump(MINUTE);
        assertThat(scrub().passEndedMillis()).isZero();
        broker.pass(MINUTE);
        assertThat(scrub().passEndedMillis()).isPositive();
        long operations = broker.disk.operations();
        long bytesRead = broker.disk.bytesRead();

        broker.pass(10 * MINUTE);

        assertThat(broker.disk.operations()).isEqualTo(operations);
        assertThat(broker.disk.bytesRead()).isEqualTo(bytesRead);
    }

    @Test
    void aRateOfZeroTurnsItOff() throws IOException {
        writeThreeSegmentsOfFourBatches();
        broker.settings = broker.settings.withScrub(new ScrubSettings(0, WEEK));
        broker.restartCleanly();

        broker.jump(2 * WEEK);

        assertThat(scrub().readBytes()).isZero();
    }
}
