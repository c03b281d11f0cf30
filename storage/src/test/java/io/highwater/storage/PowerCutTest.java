package io.highwater.storage;

import static io.highwater.storage.SimulatedStore.A;
import static io.highwater.storage.SimulatedStore.B;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.storage.simulation.TestBatches;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class PowerCutTest {

    /** One run of the story, with the disk failing at some step. */
    private static final class Run {
        final SimulatedStore broker;
        final LogModel log;
        final LogModel neighbour;

        Run(long seed, long failingStep) throws IOException {
            broker = new SimulatedStore(seed);
            broker.settings = broker.settings.withSizes(64 << 10, 64 << 10);
            broker.start();
            log = new LogModel(broker, A, LogModel.SMALL_SEGMENTS, new Random(1));
            neighbour = new LogModel(broker, B, LogSettings.KEEP_ALL, new Random(2));
            broker.disk.failAfter(failingStep);
            List<Runnable> story = List.of(
                    () -> append(3),
                    broker::idle,
                    () -> append(3),
                    // The first cut takes only what is in the journal; the second reaches into the segment file.
                    () -> log.truncate(log.endOffset() - 1),
                    () -> append(1),
                    () -> log.truncate(2),
                    () -> append(3),
                    log::delete,
                    () -> append(3),
                    broker::idle,
                    () -> append(1));
            for (Runnable step : story) {
                if (broker.failures.isEmpty()) {
                    step.run();
                    broker.settle();
                    log.commit();
                    log.noteSynced();
                    neighbour.noteSynced();
                }
            }
        }

        private void append(int batches) {
            neighbour.append(100);
            for (int i = 0; i < batches; i++) {
                log.append(1_500);
            }
        }

        void recoverAndCheck() throws IOException {
            broker.restartAfterPowerCut();
            log.afterRestart();
            neighbour.afterRestart();
        }
    }

    @Test
    void aPowerCutAtAnyStepOfAppendTruncateAppendDeleteRecreateAppendLosesNothingThatWasSynced() throws IOException {
        int step = 0;
        for (boolean failed = true; failed; step++) {
            for (int seed = 0; seed < 4; seed++) {
                Run run = new Run(step * 10L + seed, step);
                failed = !run.broker.failures.isEmpty();
                run.recoverAndCheck();
            }
        }
        assertThat(step).isGreaterThan(50);
    }

    @Test
    void norDoesASecondOneAtAnyStepOfTheRecovery() throws IOException {
        int recoveries = 0;
        boolean failed = true;
        for (int step = 0; failed; step++) {
            boolean recovered = false;
            for (int recoveryStep = 0; !recovered; recoveryStep++, recoveries++) {
                Run run = new Run(recoveries, step);
                failed = !run.broker.failures.isEmpty();
                // A kill leaves unsynced writes for recovery to find, and for the power cut to take away after all.
                if (recoveries % 2 == 0) {
                    run.broker.disk.killProcess();
                } else {
                    run.broker.disk.cutPower();
                }
                run.broker.disk.failAfter(recoveryStep);
                recovered = starts(run.broker);
                run.recoverAndCheck();
            }
        }
        assertThat(recoveries).isGreaterThan(1_000);
    }

    @Test
    void aPowerCutAtAnyStepOfTheFirstStartLeavesADirectoryThatStartsEmpty() throws IOException {
        boolean started = false;
        for (int step = 0; !started; step++) {
            SimulatedStore broker = new SimulatedStore(step);
            broker.disk.failAfter(step);
            started = starts(broker);
            broker.restartAfterPowerCut();
            broker.write(A, 0, "a");
            broker.restartAfterPowerCut();
            assertThat(broker.values(A)).containsExactly("a");
            assertThat(broker.log(A).damaged()).isFalse();
        }
    }

    @Test
    void aPowerCutAtAnyStepOfARepairLeavesTheLogDamagedOrRepairedAndItsLaterBatchesSomewhere() throws IOException {
        for (int step = 0; ; step++) {
            SimulatedStore broker = new SimulatedStore(step).start();
            broker.log(A).configure(LogSettings.KEEP_ALL.withSegmentBytes(5_000));
            List<String> values = broker.fill(A, 12);
            broker.store.close();
            broker.disk.shorten(broker.files(A, ".log").get(1), 1_500);
            broker.restartAfterPowerCut();

            broker.disk.failAfter(step);
            broker.repair(A);
            boolean finished = broker.failures.isEmpty();
            broker.restartAfterPowerCut();
            if (broker.log(A).damaged()) {
                assertThat(finished).isFalse();
                broker.repair(A);
            }

            assertThat(broker.values(A)).isEqualTo(values.subList(0, 5));
            Path lastAside = broker.files(A, "08.1.set-aside").get(0);
            assertThat(TestBatches.values(ByteBuffer.wrap(broker.disk.content(lastAside))))
                    .isEqualTo(values.subList(8, 12));
            if (finished) {
                return;
            }
        }
    }

    @Test
    void aTruncationThatIsInterruptedLeavesFilesThatHoldTheWholeLogOrExactlyWhatWasKept() throws IOException {
        boolean finished = false;
        for (int step = 0; !finished; step++) {
            SimulatedStore broker = new SimulatedStore(step).start();
            broker.log(A).configure(LogSettings.KEEP_ALL.withSegmentBytes(5_000));
            List<String> values = broker.fill(A, 12);
            broker.idle();

            broker.disk.failAfter(step);
            broker.truncate(A, 6);
            finished = broker.failures.isEmpty();
            broker.restartAfterPowerCut();

            List<String> inFiles = new ArrayList<>();
            for (Path segment : broker.files(A, ".log")) {
                inFiles.addAll(TestBatches.values(ByteBuffer.wrap(broker.disk.content(segment))));
            }
            assertThat(inFiles).isEqualTo(broker.values(A)).isIn(values.subList(0, 6), values);
            assertThat(finished && inFiles.equals(values))
                    .as("a finished cut was undone")
                    .isFalse();
        }
    }

    @Test
    void aPowerCutAtAnyStepOfTheRecoveryFromADamagedJournalDoesNotHideTheDamage() throws IOException {
        boolean started = false;
        for (int step = 0; !started; step++) {
            SimulatedStore broker = new SimulatedStore(step).start();
            UUID directoryId = broker.store.directoryId();
            List<String> values = broker.fill(A, 5);
            broker.disk.flipBit(broker.journalFile(), 3 * 4096 + 50);
            broker.disk.cutPower();

            broker.disk.failAfter(step);
            started = starts(broker);
            broker.restartAfterPowerCut();

            assertThat(broker.store.directoryId()).isNotEqualTo(directoryId);
            assertThat(broker.log(A).damaged()).isTrue();
            assertThat(broker.values(A)).isEqualTo(values.subList(0, 3));
        }
    }

    @Test
    void whatAKilledProcessLeftUnsyncedIsDurableOnceRecoveryHasReportedIt() throws IOException {
        for (int seed = 0; seed < 10; seed++) {
            SimulatedStore broker = new SimulatedStore(seed).start();
            broker.settle();
            broker.disk.failAfter(0);
            broker.write(A, 0, "in the page cache");
            broker.disk.killProcess();

            assertThat(broker.start().log(A).syncedOffset()).isEqualTo(1);
            broker.restartAfterPowerCut();

            assertThat(broker.values(A)).containsExactly("in the page cache");
        }
    }

    static boolean starts(SimulatedStore broker) {
        try {
            broker.start();
            return true;
        } catch (IOException e) {
            assertThat(e).hasMessage("Simulated disk failure");
            return false;
        }
    }
}
