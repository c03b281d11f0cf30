package io.highwater.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.metadata.PartitionId;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random work, random interleavings and random crashes, against a model. -Dseeds=N runs more of them. */
class ModelTest {
    private static final List<LogSettings> SETTINGS = List.of(
            LogModel.SMALL_SEGMENTS,
            LogSettings.KEEP_ALL.withSegmentBytes(200_000),
            LogModel.SMALL_SEGMENTS.withSegmentMillis(3_000, 1_000).withRetention(8_000, 25_000),
            LogModel.COMPACTED,
            LogModel.COMPACTED.withSegmentMillis(2_000, 0).withRetention(15_000, 40_000));

    private SimulatedStore broker;
    private Random random;
    private List<LogModel> logs;

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("seeds", 40));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void theStoreKeepsEveryPromiseWhateverHappens(long seed) throws IOException {
        random = new Random(seed * 0x9E3779B97F4A7C15L);
        broker = new SimulatedStore(random.nextLong());
        broker.settings = broker.settings.withScrub(new ScrubSettings(8 << 20, 500));
        broker.start();
        logs = IntStream.range(0, SETTINGS.size())
                .mapToObj(index ->
                        new LogModel(broker, new PartitionId(new UUID(7, 7), index), SETTINGS.get(index), random))
                .toList();
        for (int life = 0; life < 8; life++) {
            for (int step = random.nextInt(300); step > 0; step--) {
                act(true);
                assertThat(broker.failures).isEmpty();
            }
            ScrubStatistics scrub = broker.store.statistics().scrub();
            assertThat(scrub.flaws()).isZero();
            assertThat(life > 0 || scrub.rebuiltFiles() == 0)
                    .as("only a crash loses indexes")
                    .isTrue();
            stop();
            restart();
            logs.forEach(LogModel::afterRestart);
        }
    }

    private void act(boolean diskWorks) {
        LogModel log = logs.get(random.nextInt(logs.size()));
        int dice = random.nextInt(206);
        if (dice < 90) {
            log.append(random.nextInt(10) == 0 ? random.nextInt(6_000) : random.nextInt(900));
        } else if (dice < 93) {
            log.truncate(Math.max(0, log.endOffset() - random.nextInt(random.nextBoolean() ? 8 : 80)));
        } else if (dice < 94) {
            log.delete();
        } else if (dice < 104) {
            log.commit();
        } else if (dice < 110) {
            broker.tick(random.nextInt(random.nextBoolean() ? 300 : 1_500));
        } else if (dice < 120 && diskWorks) {
            log.check();
        } else if (dice >= 205) {
            log.reset(random.nextBoolean() ? log.endOffset() + random.nextInt(50) : random.nextInt(50));
        } else if (dice >= 202) {
            log.advanceStart(log.endOffset() - random.nextInt(random.nextBoolean() ? 5 : 80));
        } else if (dice >= 200 && diskWorks) {
            log.checkAll();
        } else if (dice < 150) {
            broker.allShards().forEach(LogShard::flush);
        } else {
            for (int tasks = random.nextInt(6); tasks > 0; tasks--) {
                broker.threads.runOne();
            }
        }
        logs.forEach(LogModel::noteSynced);
    }

    private void stop() throws IOException {
        if (random.nextInt(6) == 0) {
            broker.store.close();
            assertThat(broker.disk.openFiles()).isZero();
            return;
        }
        broker.disk.failAfter(random.nextInt(40));
        for (int step = 0; step < 300 && broker.failures.isEmpty(); step++) {
            act(false);
        }
        assertThat(broker.failures).allSatisfy(failure -> assertThat(failure).hasMessage("Simulated disk failure"));
    }

    /** Recovery may itself be cut short, several times, and the sizes and the number of shards change. */
    private void restart() throws IOException {
        UUID directoryId = broker.store.directoryId();
        broker.shards = 1 + random.nextInt(3);
        broker.settings = broker.settings.withSizes((1 + random.nextInt(4)) << 16, (1 + random.nextInt(4)) << 16);
        while (true) {
            if (random.nextInt(3) == 0) {
                broker.disk.killProcess();
            } else {
                broker.disk.cutPower();
            }
            broker.disk.failAfter(random.nextBoolean() ? random.nextInt(80) : Integer.MAX_VALUE);
            try {
                broker.start();
                broker.disk.failAfter(Integer.MAX_VALUE);
                assertThat(broker.store.directoryId()).isEqualTo(directoryId);
                return;
            } catch (IOException e) {
                assertThat(e).hasMessage("Simulated disk failure");
            }
        }
    }
}
