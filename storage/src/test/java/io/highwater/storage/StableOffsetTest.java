package io.highwater.storage;

import static io.highwater.storage.SimulatedStore.A;
import static io.highwater.storage.SimulatedStore.B;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.highwater.metadata.Refusal;
import io.highwater.storage.simulation.CommittedReader;
import java.io.IOException;
import java.nio.ByteBuffer;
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

/** What a reader of committed records gets, through the life of a log. Each transaction has an epoch of its own. */
class StableOffsetTest {
    private static final LogSettings ROLLING = LogSettings.KEEP_ALL.withSegmentMillis(1_000, 0);

    private final SimulatedStore broker = new SimulatedStore(1);
    private final KeyedLog log = new KeyedLog(broker, A);

    @BeforeEach
    void start() throws IOException {
        broker.start();
        log.log().configure(ROLLING);
    }

    @Test
    void theStableOffsetWaitsForTheOldestTransactionsMarkerToBeCommitted() throws IOException {
        log.write("plain=0");
        write(1, "a=1");
        write(2, "b=1");
        end(2, true);
        assertThat(log.log().lastStableOffset()).isEqualTo(1);

        log.append(marker(1, true));
        broker.idle();
        assertThat(log.log().lastStableOffset()).isEqualTo(1);
        broker.restartAfterPowerCut();
        assertThat(log.log().lastStableOffset()).isEqualTo(1);

        log.log().setHighWatermark(5);
        assertThat(log.log().lastStableOffset()).isEqualTo(5);
    }

    @Test
    void aFetchFromTheMiddleOfATransactionHearsOfItsAbortTwoSegmentsLater() throws IOException {
        write(1, "a=1");
        write(1, "a=2");
        broker.pass(2_000);
        write(2, "b=1");
        end(2, false);
        broker.pass(2_000);
        end(1, false);
        broker.idle();

        assertThat(log.log().abortedBetween(1, 2))
                .extracting(AbortedTransaction::firstOffset)
                .containsExactly(0L);
        broker.restartAfterPowerCut();
        assertThat(log.log().abortedBetween(1, 2))
                .extracting(AbortedTransaction::firstOffset)
                .containsExactly(0L);
        assertThat(log.log().abortedBetween(5, 6)).isEmpty();
    }

    @Test
    void anAbortThatIsCutOffOpensItsTransactionAgain() {
        write(1, "a=1");
        log.append(marker(1, false));
        broker.idle();

        broker.truncate(A, 1);
        assertThat(log.log().lastStableOffset()).isZero();
        end(1, true);

        assertThat(committed(log)).containsExactly("a=1");
    }

    @Test
    void deletingTheStartOfATransactionKeepsTheRestOfItHidden() {
        write(1, "a=1");
        broker.pass(2_000);
        write(1, "a=2");
        log.log().advanceStartTo(1);
        broker.pass(500);
        assertThat(log.log().lastStableOffset()).isEqualTo(1);

        end(1, false);

        assertThat(committed(log)).isEmpty();
        assertThatThrownBy(() -> log.log().abortedBetween(0, 2)).isInstanceOf(Refusal.class);
    }

    @Test
    void neitherAnOpenNorAnAbortedRecordSupersedesAKey() {
        log.log().configure(CompactionTest.EAGER);
        write(1, "k=1");
        end(1, true);
        broker.pass(2_000);
        write(1, "k=2");
        broker.pass(4_000);
        assertThat(committed(log)).containsExactly("k=1");

        end(1, false);
        broker.pass(4_000);

        assertThat(committed(log)).containsExactly("k=1");
        assertThat(log.records()).noneMatch(record -> record.endsWith("k=2"));
    }

    @Test
    void markersGoOnceTheirRecordsHaveAndTheirTimeIsUp() {
        log.log().configure(CompactionTest.EAGER);
        for (int value = 1; value <= 20; value++) {
            write(1, "k=" + value);
            end(1, true);
        }
        broker.pass(3_000);
        assertThat(log.entries()).hasSize(21);

        broker.pass(30_000);

        assertThat(log.entries()).extracting(KeyedLog.Entry::offset).containsExactly(38L, 39L);
        assertThat(log.log().tombstoneHorizon()).isEqualTo(38);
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
                write(producer, "k" + step % 5 + "=" + step);
                values.add(step);
            } else {
                boolean commit = random.nextBoolean();
                end(producer, commit);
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
            committed(replica).forEach(pair -> read.put(pair.split("=")[0], pair.split("=")[1]));
            assertThat(read).isEqualTo(expected);
        }
    }

    private void write(long producerId, String pair) {
        ProducerStatus producer = log.log().producer(producerId);
        log.write(
                producer == null
                        ? log.transactional(producerId, 0, 0, pair)
                        : log.transactional(producerId, producer.epoch(), producer.lastSequence() + 1, pair));
    }

    private void end(long producerId, boolean commit) {
        log.write(marker(producerId, commit));
    }

    private ProducedBatch marker(long producerId, boolean commit) {
        ProducerStatus producer = log.log().producer(producerId);
        int epoch = producer == null ? 1 : producer.epoch() + 1;
        return new Marker(producerId, (short) epoch, commit, 0, epoch).toBatch(broker.wallClockMillis());
    }

    /** In fetches of about three batches. */
    private List<String> committed(KeyedLog replica) {
        PartitionLog stored = replica.log();
        List<String> delivered = new ArrayList<>();
        for (long offset = stored.startOffset(); offset < stored.lastStableOffset(); ) {
            Batches batches = broker.read(replica.partition(), offset, stored.lastStableOffset(), 250, true)
                    .value();
            ByteBuffer bytes = ByteBuffer.allocate(batches.sizeBytes());
            batches.buffers().forEach(bytes::put);
            delivered.addAll(CommittedReader.read(bytes.flip(), stored.abortedBetween(offset, batches.endOffset())));
            offset = batches.endOffset();
            batches.release();
        }
        return delivered;
    }
}
