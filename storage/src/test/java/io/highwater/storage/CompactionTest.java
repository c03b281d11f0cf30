package io.highwater.storage;

import static io.highwater.storage.SimulatedStore.A;
import static io.highwater.storage.SimulatedStore.B;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.kafka.common.compress.Compression;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CompactionTest {
    private static final long NEVER = Long.MAX_VALUE;
    private static final long TOMBSTONE_MILLIS = 20_000;
    private static final LogSettings ROLLING = LogSettings.KEEP_ALL.withSegmentMillis(1_000, 0);
    static final LogSettings EAGER = ROLLING.withCompaction(new LogSettings.Compaction(TOMBSTONE_MILLIS, 0, NEVER, 0));

    private final SimulatedStore broker = new SimulatedStore(1);
    private final KeyedLog log = new KeyedLog(broker, A);

    @BeforeEach
    void start() throws IOException {
        broker.start();
        log.log().configure(EAGER);
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "gzip", "snappy", "lz4", "zstd"})
    void theLastValueOfEachKeyStaysWithItsOffsetAndTime(String codec) throws IOException {
        Compression compression = Compression.of(codec).build();
        log.write(log.batch(compression, "a=1", "b=1", "c=1", "d"));
        broker.pass(250);
        log.write(log.batch(compression, "a=2"));
        log.write(log.batch(compression, "c=2", "a=3"));
        List<KeyedLog.Entry> written = log.entries();

        broker.pass(4_000);
        assertThat(log.records()).containsExactly("1:b=1", "3:d", "5:c=2", "6:a=3");
        broker.restartAfterPowerCut();
        assertThat(log.entries()).hasSize(4).isSubsetOf(written);
    }

    @Test
    void aRecordThatMayStillBeCutOffSupersedesNothing() {
        log.write("k=committed");
        broker.pass(2_000);
        log.append(log.batch(Compression.NONE, "k=doubtful"));
        broker.pass(4_000);
        broker.truncate(A, 1);

        assertThat(log.records()).containsExactly("0:k=committed");
    }

    @Test
    void aTombstoneLivesItsTimeFromItsFirstCleaningAcrossARestart() throws IOException {
        log.write("k=1", "other=1");
        log.write("k");
        broker.pass(TOMBSTONE_MILLIS - 2_000);
        broker.restartAfterPowerCut();
        log.log().configure(EAGER);
        broker.pass(1_000);
        assertThat(log.records()).containsExactly("1:other=1", "2:k");
        assertThat(log.log().tombstoneHorizon()).isZero();

        broker.pass(6_000);
        assertThat(log.records()).containsExactly("1:other=1");
        assertThat(log.log().tombstoneHorizon()).isEqualTo(3);
    }

    @Test
    void aTombstoneThatAReplicaStillNeedsOutlivesItsTime() {
        log.log().keepTombstonesFrom(1);
        log.write("k=1", "k");
        broker.pass(2 * TOMBSTONE_MILLIS);
        assertThat(log.records()).containsExactly("1:k");

        log.log().keepTombstonesFrom(NEVER);
        broker.pass(2_000);
        assertThat(log.records()).isEmpty();
    }

    @Test
    void youngRecordsAreLeftAlone() {
        log.log().configure(ROLLING.withCompaction(new LogSettings.Compaction(0, 10_000, NEVER, 0)));
        log.write("k=1", "k=2");
        broker.pass(9_000);
        assertThat(log.records()).hasSize(2);
        broker.pass(3_000);
        assertThat(log.records()).containsExactly("1:k=2");
    }

    @Test
    void aLittleDirtWaitsUntilTheLongestLag() {
        log.log().configure(ROLLING.withCompaction(new LogSettings.Compaction(0, 0, 15_000, 0.5)));
        log.write("large=" + "x".repeat(2_000), "k=1");
        broker.pass(4_000);
        log.write("k=2");
        broker.pass(13_000);
        assertThat(log.entries()).extracting(KeyedLog.Entry::offset).containsExactly(0L, 1L, 2L);
        broker.pass(4_000);
        assertThat(log.entries()).extracting(KeyedLog.Entry::offset).containsExactly(0L, 2L);
    }

    @Test
    void withBothPoliciesEvenTheLastValueExpires() {
        log.log().configure(EAGER.withRetention(10_000, -1));
        log.log().applyRetention(true);
        log.write("k=1", "k=2");
        broker.pass(4_000);
        assertThat(log.records()).containsExactly("1:k=2");
        broker.pass(8_000);
        assertThat(log.records()).isEmpty();
    }

    @Test
    void moreKeysThanTheTableHoldsTakeSeveralPasses() {
        int keys = 20_000;
        for (int version = 1; version <= 2; version++) {
            String value = "=" + version;
            for (int first = 0; first < keys; first += 500) {
                log.write(IntStream.range(first, first + 500)
                        .mapToObj(key -> key + value)
                        .toArray(String[]::new));
            }
        }
        broker.pass(10_000);

        assertThat(broker.settings.tailBytes() / 20).as("room for keys").isLessThan(keys);
        assertThat(log.entries())
                .extracting(KeyedLog.Entry::offset)
                .isEqualTo(
                        IntStream.range(keys, 2 * keys).asLongStream().boxed().toList());
    }

    @Test
    void cleanedSegmentsAreMerged() {
        for (int i = 0; i < 20; i++) {
            log.write("key" + i % 3 + "=" + i);
            broker.pass(2_000);
        }
        assertThat(log.records()).containsExactly("17:key2=17", "18:key0=18", "19:key1=19");
        assertThat(broker.files(A, ".log")).hasSizeLessThan(3);
    }

    @Test
    void aReplicaThatCopiesTheCompactedLogLearnsItsEpochsAndProducers() {
        log.write(log.idempotent(7, 0, "k=1"));
        log.log().appendAsLeader(log.batch(Compression.NONE, "k=2"), 1);
        log.log().appendAsLeader(log.batch(Compression.NONE, "k=3"), 2);
        log.write("k=4");
        broker.pass(4_000);

        KeyedLog copy = new KeyedLog(broker, B);
        log.batchesFrom(0).forEach(batches -> copy.log().appendAsFollower(batches, 2));
        broker.settle();

        assertThat(copy.records()).containsExactly("3:k=4");
        assertThat(copy.log().endOfEpoch(1)).isEqualTo(new EpochEnd(1, 2));
        assertThat(copy.log().appendAsLeader(copy.idempotent(7, 0, "k=1"), 3).baseOffset())
                .isZero();
    }

    @Test
    void aLookUpByTimeFindsTheFirstRecordThatIsLeft() {
        long before = broker.wallClockMillis();
        log.write("k=1");
        log.write("k=2", "k=3");
        broker.pass(4_000);

        Answer<Optional<TimedOffset>> first = new Answer<>();
        log.log().findByTimestamp(before, 3, first);
        broker.settle();
        assertThat(first.value().orElseThrow().offset()).isEqualTo(2);
    }

    @Test
    void aLogThatIsDeletedWhileItIsCompactedLeavesNoFile() throws IOException {
        for (int tasks = 0; tasks < 12; tasks++) {
            log.log().configure(ROLLING);
            log.write("k=1", "k=2");
            broker.pass(3_000);
            log.log().configure(EAGER);
            broker.tick(300);
            for (int i = 0; i < tasks; i++) {
                broker.threads.runOne();
            }
            broker.shard(A).delete(log.log());
            broker.idle();
            assertThat(broker.disk.exists(SimulatedStore.DATA.resolve(A.toString())))
                    .isFalse();
        }
        assertThat(broker.failures).isEmpty();
        broker.store.close();
        assertThat(broker.disk.openFiles()).isZero();
    }
}
