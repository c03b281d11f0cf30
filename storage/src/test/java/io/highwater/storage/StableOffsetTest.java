package io.highwater.storage;

import static io.highwater.storage.SimulatedStore.A;
import static io.highwater.storage.SimulatedStore.B;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What a reader of committed records gets, through the life of a log. */
class StableOffsetTest {
    private static final LogSettings ROLLING = LogSettings.KEEP_ALL.withSegmentMillis(1_000, 0);

    private final SimulatedStore broker = new SimulatedStore(1);
    private final KeyedLog log = new KeyedLog(broker, A);
    private final TransactionalLog transactions = new TransactionalLog(log);

    @BeforeEach
    void start() throws IOException {
        broker.start();
        log.log().configure(ROLLING);
    }

    @Test
    void theStableOffsetWaitsForTheOldestTransactionsMarkerToBeCommitted() throws IOException {
        log.write("plain=0");
        transactions.write(1, "a=1");
        transactions.write(2, "b=1");
        transactions.end(2, true);
        assertThat(log.log().lastStableOffset()).isEqualTo(1);

        log.append(transactions.marker(1, true));
        broker.idle();
        assertThat(log.log().lastStableOffset()).isEqualTo(1);
        broker.restartAfterPowerCut();
        assertThat(log.log().lastStableOffset()).isEqualTo(1);

        log.log().setHighWatermark(5);
        assertThat(log.log().lastStableOffset()).isEqualTo(5);
    }

    @Test
    void aFetchFromTheMiddleOfATransactionHearsOfItsAbortTwoSegmentsLater() throws IOException {
        transactions.write(1, "a=1");
        transactions.write(1, "a=2");
        broker.pass(2_000);
        transactions.write(2, "b=1");
        transactions.end(2, false);
        broker.pass(2_000);
        transactions.end(1, false);
        broker.idle();

        assertThat(transactions.abortedBetween(1, 2))
                .extracting(AbortedTransaction::firstOffset)
                .containsExactly(0L);
        broker.restartAfterPowerCut();
        assertThat(transactions.abortedBetween(1, 2))
                .extracting(AbortedTransaction::firstOffset)
                .containsExactly(0L);
        assertThat(transactions.abortedBetween(5, 6)).isEmpty();
    }

    @Test
    void anAbortThatIsCutOffOpensItsTransactionAgain() {
        transactions.write(1, "a=1");
        log.append(transactions.marker(1, false));
        broker.idle();

        broker.truncate(A, 1);
        assertThat(log.log().lastStableOffset()).isZero();
        transactions.end(1, true);

        assertThat(transactions.committed()).containsExactly("a=1");
    }

    @Test
    void deletingTheStartOfATransactionKeepsTheRestOfItHidden() {
        transactions.write(1, "a=1");
        broker.pass(2_000);
        transactions.write(1, "a=2");
        log.log().advanceStartTo(1);
        broker.pass(500);
        assertThat(log.log().lastStableOffset()).isEqualTo(1);

        transactions.end(1, false);

        assertThat(transactions.committed()).isEmpty();
    }

    @Test
    void neitherAnOpenNorAnAbortedRecordSupersedesAKey() {
        log.log().configure(CompactionTest.EAGER);
        transactions.write(1, "k=1");
        transactions.end(1, true);
        broker.pass(2_000);
        transactions.write(1, "k=2");
        broker.pass(4_000);
        assertThat(transactions.committed()).containsExactly("k=1");

        transactions.end(1, false);
        broker.pass(4_000);

        assertThat(transactions.committed()).containsExactly("k=1");
        assertThat(log.records()).noneMatch(record -> record.endsWith("k=2"));
    }

    @Test
    void markersGoOnceTheirRecordsHaveAndTheirTimeIsUp() {
        log.log().configure(CompactionTest.EAGER);
        for (int value = 1; value <= 20; value++) {
            transactions.write(1, "k=" + value);
            transactions.end(1, true);
        }
        broker.pass(3_000);
        assertThat(log.entries()).hasSize(21);

        broker.pass(30_000);

        assertThat(log.entries()).extracting(KeyedLog.Entry::offset).containsExactly(38L, 39L);
        assertThat(log.log().tombstoneHorizon()).isEqualTo(38);
    }

    @Test
    void theDiskUseOfManySmallTransactionsLevelsOff() {
        log.log().configure(CompactionTest.EAGER);
        List<Long> sizes = new ArrayList<>();
        for (int round = 0; round < 6; round++) {
            for (int value = 0; value < 300; value++) {
                transactions.write(value % 3, "k" + value % 5 + "=" + value);
                transactions.end(value % 3, value % 4 != 0);
            }
            broker.pass(30_000);
            sizes.add(broker.bytesOnDisk(A));
        }

        assertThat(sizes).allMatch(bytes -> bytes < 3_000);
        assertThat(broker.files(A, LogFiles.ABORTS)).isEmpty();
        assertThat(transactions.committed()).containsExactly("k1=291", "k0=295", "k2=297", "k3=298", "k4=299");
    }

    @Test
    void anAbortThatCompactionHasRemovedHidesNoLaterRecord() {
        log.log().configure(CompactionTest.EAGER);
        transactions.write(1, "a=aborted");
        transactions.end(1, false);
        transactions.write(1, "b=1");
        transactions.end(1, true);

        broker.pass(30_000);

        assertThat(log.entries()).extracting(KeyedLog.Entry::offset).containsExactly(2L, 3L);
        assertThat(transactions.committed()).containsExactly("b=1");
    }

    @Test
    void aCutOfACompactedLogDoesNotOpenATransactionWhoseMarkerHasExpired() throws IOException {
        log.log().configure(CompactionTest.EAGER.withSegmentBytes(400));
        log.write("first=" + "x".repeat(240));
        transactions.write(1, "a=aborted");
        log.write("second=" + "x".repeat(200));
        transactions.end(1, false);
        log.write("third=" + "x".repeat(300));
        transactions.write(1, "b=1");
        transactions.end(1, true);
        broker.pass(30_000);
        assertThat(log.entries()).extracting(KeyedLog.Entry::offset).containsExactly(0L, 2L, 4L, 5L, 6L);
        broker.disk.delete(new LogFiles(SimulatedStore.DATA, A).file(4, LogFiles.SNAPSHOT));

        broker.truncate(A, 4);

        assertThat(log.log().hasOpenTransaction()).isFalse();
    }

    @Test
    void thousandsOfMarkersThatAreNotCommittedStillHoldTheStableOffsetBack() {
        for (int value = 0; value < 1_500; value++) {
            log.append(transactions.batch(1, "k=" + value));
            log.append(transactions.marker(1, true));
        }
        broker.idle();
        broker.truncate(A, 2_900);

        log.log().setHighWatermark(2_801);
        assertThat(log.log().lastStableOffset()).isBetween(2_000L, 2_800L);
        log.log().setHighWatermark(2_900);
        assertThat(log.log().lastStableOffset()).isEqualTo(2_900);
    }

    static LongStream seeds() {
        return LongStream.rangeClosed(1, 30);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aCompactedLogAndItsCopyShowTheLastCommittedValueOfEachKey(long seed) throws IOException {
        Random random = new Random(seed);
        Map<Integer, List<Integer>> open = new HashMap<>();
        Map<String, String> expected = new HashMap<>();
        for (int step = 0; step < 120; step++) {
            log.log().configure(CompactionTest.EAGER);
            int producer = step < 117 ? random.nextInt(3) : step - 117;
            List<Integer> values = open.computeIfAbsent(producer, id -> new ArrayList<>());
            if (step < 117 && random.nextBoolean()) {
                transactions.write(producer, "k" + step % 5 + "=" + step);
                values.add(step);
            } else {
                boolean commit = random.nextBoolean();
                transactions.end(producer, commit);
                for (int value : commit ? values : List.<Integer>of()) {
                    expected.merge(
                            "k" + value % 5, "" + value, (old, next) -> Integer.parseInt(old) > value ? old : next);
                }
                values.clear();
            }
            broker.pass(random.nextInt(4) == 0 ? 3_000 : 0);
            if (random.nextInt(30) == 0) {
                broker.restartAfterPowerCut();
            }
        }
        KeyedLog copy = new KeyedLog(broker, B);
        log.batchesFrom(0).forEach(batches -> copy.log().appendAsFollower(batches, 0));
        broker.settle();
        copy.log().setHighWatermark(copy.log().endOffset());

        for (KeyedLog replica : List.of(log, copy)) {
            assertThat(replica.log().lastStableOffset()).isEqualTo(log.log().endOffset());
            Map<String, String> read = new HashMap<>();
            new TransactionalLog(replica).committed().forEach(pair -> read.put(pair.split("=")[0], pair.split("=")[1]));
            assertThat(read).isEqualTo(expected);
        }
    }
}
