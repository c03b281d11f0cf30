package io.highwater.storage;

import static io.highwater.storage.SimulatedStore.A;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import org.apache.kafka.common.compress.Compression;
import org.junit.jupiter.api.Test;

/** The disk fails at each of its steps in turn, and again somewhere in the recovery. */
class AgeingPowerCutTest {
    private static final LogSettings SMALL_SEGMENTS = LogSettings.KEEP_ALL.withSegmentBytes(1_500);
    private static final LogSettings COMPACTED = SMALL_SEGMENTS
            .withSegmentMillis(500, 0)
            .withCompaction(new LogSettings.Compaction(1_000, 0, Long.MAX_VALUE, 0));

    /** A log of several segments, whose last batches are only in the journal. */
    private static final class Run {
        final SimulatedStore broker;
        final KeyedLog log;
        final List<KeyedLog.Entry> written;
        long reportedStart;

        Run(long seed) throws IOException {
            broker = new SimulatedStore(seed).start();
            log = new KeyedLog(broker, A);
            log.log().configure(SMALL_SEGMENTS);
            Random random = new Random(1);
            for (int batch = 0; batch < 16; batch++) {
                log.write(log.batch(
                        Compression.NONE,
                        "key" + random.nextInt(12) + "=" + batch + "x".repeat(300),
                        "key" + random.nextInt(12)));
                if (batch == 12) {
                    broker.idle();
                }
            }
            written = log.entries();
        }

        void crashAndRecover(long seed) throws IOException {
            reportedStart = log.log().startOffset();
            if (seed % 2 == 0) {
                broker.disk.killProcess();
            } else {
                broker.disk.cutPower();
            }
            broker.disk.failAfter(new Random(seed * 0x9E3779B97F4A7C15L).nextInt(40));
            PowerCutTest.starts(broker);
            broker.restartAfterPowerCut();
            assertThat(log.log().damaged()).isFalse();
        }
    }

    /** Returns how many steps the episode has. */
    private static int failAtEveryStep(Consumer<Run> episode, Consumer<Run> check) throws IOException {
        int step = 0;
        for (boolean failed = true; failed; step++) {
            for (long seed = step * 10L; seed < step * 10L + 4; seed++) {
                Run run = new Run(seed);
                run.broker.disk.failAfter(step);
                episode.accept(run);
                failed = !run.broker.failures.isEmpty();
                run.crashAndRecover(seed);
                check.accept(run);
            }
        }
        return step;
    }

    @Test
    void deletingRecordsRevivesNoneAndLosesNoOther() throws IOException {
        int steps = failAtEveryStep(
                run -> {
                    for (long start : new long[] {11, 27, 32}) {
                        run.log.log().advanceStartTo(start);
                        run.broker.pass(500);
                    }
                },
                run -> {
                    long start = run.log.log().startOffset();
                    assertThat(start).isIn(0L, 11L, 27L, 32L).isGreaterThanOrEqualTo(run.reportedStart);
                    assertThat(run.log.entries()).isEqualTo(run.written.subList((int) start, 32));
                    assertThat(run.log.log().endOffset()).isEqualTo(32);

                    run.broker.idle();
                    assertThat(run.log.bytesInFiles()).isLessThanOrEqualTo((32 - start) * 200 + 1_500);
                });
        assertThat(steps).isGreaterThan(30);
    }

    @Test
    void aResetLeavesTheOldLogOrTheNewOne() throws IOException {
        int steps = failAtEveryStep(
                run -> {
                    run.log.log().resetTo(9, 0, 0, () -> {});
                    run.broker.pass(500);
                },
                run -> {
                    if (run.reportedStart == 0 && run.log.log().startOffset() == 0) {
                        assertThat(run.log.entries()).isEqualTo(run.written);
                    } else {
                        assertThat(run.log.bytesInFiles()).isZero();
                        run.log.write("new=1");
                        assertThat(run.log.records()).containsExactly("9:new=1");
                    }
                });
        assertThat(steps).isGreaterThan(10);
    }

    @Test
    void compactionLosesNoValueAndRevivesNoDeletedKey() throws IOException {
        int steps = failAtEveryStep(
                run -> {
                    run.log.log().configure(COMPACTED);
                    run.broker.pass(5_000);
                },
                run -> {
                    List<KeyedLog.Entry> found = run.log.entries();
                    assertThat(found).isSubsetOf(run.written).doesNotHaveDuplicates();
                    assertThat(lastValues(found)).isEqualTo(lastValues(run.written));

                    run.log.log().configure(COMPACTED);
                    run.log.log().setHighWatermark(32);
                    run.broker.pass(6_000);
                    assertThat(run.log.entries())
                            .containsExactlyInAnyOrderElementsOf(
                                    new ArrayList<>(lastValues(run.written).values()));
                    assertThat(run.broker.files(A, LogFiles.DRAFT)).isEmpty();
                });
        assertThat(steps).isGreaterThan(60);
    }

    private static Map<String, KeyedLog.Entry> lastValues(List<KeyedLog.Entry> entries) {
        Map<String, KeyedLog.Entry> last = new HashMap<>();
        entries.forEach(entry -> last.put(entry.key(), entry));
        last.values().removeIf(entry -> entry.value() == null);
        return last;
    }
}
