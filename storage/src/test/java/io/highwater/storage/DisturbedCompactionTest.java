package io.highwater.storage;

import static io.highwater.storage.SimulatedStore.A;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compaction that meets new settings, an unclean election, a lost catalog or a restart. */
class DisturbedCompactionTest {
    private static final long NEVER = Long.MAX_VALUE;
    private static final LogSettings ROLLING = LogSettings.KEEP_ALL.withSegmentMillis(1_000, 0);
    private static final LogSettings EAGER = ROLLING.withCompaction(new LogSettings.Compaction(1_000, 0, NEVER, 0));

    private final SimulatedStore broker = new SimulatedStore(1);
    private final KeyedLog log = new KeyedLog(broker, A);

    @BeforeEach
    void start() throws IOException {
        broker.start();
        log.log().configure(EAGER);
    }

    static Stream<LogSettings> settingsThatKeepMore() {
        return Stream.of(ROLLING, ROLLING.withCompaction(new LogSettings.Compaction(1_000, 3_600_000, NEVER, 0)));
    }

    @ParameterizedTest
    @MethodSource("settingsThatKeepMore")
    void aPassUnderWayRemovesNothingOnceTheSettingsHaveChanged(LogSettings changed) {
        broker.readThread.hold();
        log.write("k=1", "k=2");
        broker.pass(4_000);
        log.log().configure(changed);
        broker.readThread.resume();
        broker.pass(2_000);
        assertThat(log.records()).containsExactly("0:k=1", "1:k=2");
        assertThat(broker.files(A, LogFiles.DRAFT)).isEmpty();

        log.log().configure(EAGER);
        broker.pass(2_000);
        assertThat(log.records()).containsExactly("1:k=2");
    }

    @Test
    void aLogThatLosesTheRecordThatSupersededAnotherCannotBeContinued() throws IOException {
        log.write("k=1");
        log.write("k=2");
        broker.pass(4_000);
        assertThat(log.records()).containsExactly("1:k=2");

        broker.truncate(A, 1);
        broker.restartAfterPowerCut();
        assertThat(log.log().endOffset()).isEqualTo(1);
        assertThat(log.log().tombstoneHorizon()).isEqualTo(2);
    }

    @Test
    void aCutOfUncommittedRecordsLeavesTheHorizon() {
        log.write("k=1", "k=2");
        log.log().appendAsLeader(log.idempotent(7, 0, "k=3"), 0);
        broker.pass(4_000);
        broker.truncate(A, 2);

        assertThat(log.log().endOffset()).isEqualTo(2);
        assertThat(log.log().tombstoneHorizon()).isZero();
    }

    @Test
    void withoutTheCatalogItIsStillKnownThatTombstonesAreMissing() throws IOException {
        log.write("k=1", "k");
        log.write("kept=1");
        broker.pass(8_000);
        assertThat(log.log().tombstoneHorizon()).isEqualTo(2);

        broker.store.close();
        broker.disk.delete(SimulatedStore.DATA.resolve("catalog"));
        broker.start();
        broker.repair(A);
        assertThat(log.records()).containsExactly("2:kept=1");
        assertThat(log.log().tombstoneHorizon()).isEqualTo(2);
    }

    @Test
    void theTimeThatALogWasIdleCountsAcrossACleanRestart() throws IOException {
        LogSettings slow = EAGER.withSegmentMillis(60_000, 0);
        log.log().configure(slow);
        log.write("k=1", "k=2");
        broker.pass(40_000);
        broker.restartCleanly();
        log.log().configure(slow);
        broker.pass(15_000);
        assertThat(log.records()).hasSize(2);

        broker.pass(10_000);
        assertThat(log.records()).containsExactly("1:k=2");
    }
}
