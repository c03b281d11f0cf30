package io.highwater.storage;

import static io.highwater.storage.SimulatedStore.A;
import static io.highwater.storage.SimulatedStore.B;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.storage.disk.Blocks;
import io.highwater.storage.disk.Disk;
import io.highwater.storage.disk.DiskFile;
import io.highwater.storage.simulation.SimulatedDisk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Large batches go to the journal and to segments from where they lie in the tail. */
class LinedUpBatchesTest {
    @Test
    void stagedBytesReachTheFileInOrderWhereverTheyLieAndHoweverTheWriteIsDivided() throws IOException {
        Random random = new Random(1);
        byte[] noise = new byte[64 << 10];
        random.nextBytes(noise);
        ByteBuffer source = Blocks.allocate(noise.length).put(noise);
        SimulatedDisk disk = new SimulatedDisk(1);
        Staging staging = new Staging(128 << 10);
        for (int round = 0; round < 300; round++) {
            ByteBuffer expected = ByteBuffer.allocate(128 << 10);
            staging.clear();
            for (int puts = 1 + random.nextInt(12); puts > 0 && !staging.isFull(); puts--) {
                int from = random.nextInt(8_000);
                from += random.nextBoolean() ? Blocks.gap(from, staging.sizeBytes()) : 0;
                expected.put(noise, from, staging.putSome(source, from, 1 + random.nextInt(40_000)));
            }
            int end = expected.position();
            assertThat(staging.lastBlock())
                    .isEqualTo(Arrays.copyOfRange(expected.array(), (int) Blocks.floor(end), end));

            int length = staging.seal();
            int half = (int) Blocks.ceiling(1 + random.nextInt(length));
            Path path = Path.of("/file");
            disk.delete(path);
            try (DiskFile file = disk.open(path, Disk.Access.WRITE_BLOCKS)) {
                staging.write(half, length, file, half);
                staging.write(0, half, file, 0);
            }

            assertThat(disk.content(path)).isEqualTo(Arrays.copyOf(expected.array(), (int) Blocks.ceiling(end)));
        }
        assertThat(disk.gatheredWrites()).isGreaterThan(100);
    }

    @Test
    void bothWritesOfALargeBatchAreGatheredAlsoAfterSmallOnesAndBesideAnotherLog() throws IOException {
        SimulatedStore broker = new SimulatedStore(1);
        broker.settings = broker.settings.withSizes(4 << 20, 4 << 20);
        broker.start();
        for (int round = 0; round < 5; round++) {
            broker.fill(A, 3);
            broker.fill(B, 1);
            long before = broker.disk.gatheredWrites();

            broker.write(A, 0, "x".repeat(100_000));
            assertThat(broker.disk.gatheredWrites()).as("the journal's").isEqualTo(before + 1);
            broker.idle();
            assertThat(broker.disk.gatheredWrites()).as("the segment's").isEqualTo(before + 2);
        }
    }

    @Test
    void twoBatchesThatJustFillAChunkShareOne() throws IOException {
        SimulatedStore broker = new SimulatedStore(1);
        broker.settings = broker.settings.withSizes(64 << 20, 64 << 20);
        broker.start();
        String value = "x".repeat(ChunkPool.STANDARD_BYTES / 2 - 200);

        broker.write(A, 0, value);
        broker.write(B, 0, value);

        assertThat(Stream.of(A, B)
                        .map(partition -> ((ShardLog) broker.log(partition)).recent.between(0, 1))
                        .map(batches -> batches.iterator().next().chunk())
                        .distinct())
                .hasSize(1);
    }

    @Test
    void aPowerCutAtAnyStepLosesNoneThatWasSyncedThroughRollsCutsAndLapsOfTheJournal() throws IOException {
        int step = 0;
        for (boolean failed = true; failed; step++) {
            SimulatedStore broker = new SimulatedStore(step);
            broker.settings = broker.settings.withSizes(256 << 10, 512 << 10);
            broker.start();
            LogModel rolling = new LogModel(broker, A, LogSettings.KEEP_ALL.withSegmentBytes(150_000), new Random(1));
            LogModel other = new LogModel(broker, B, LogSettings.KEEP_ALL, new Random(2));
            broker.disk.failAfter(step);
            for (int round = 0; round < 14 && broker.failures.isEmpty(); round++) {
                other.append(round % 2 == 0 ? 100 : 13_001);
                rolling.append(12_345 + 499 * round);
                broker.settle();
                rolling.noteSynced();
                other.noteSynced();
                if (round == 8 && broker.failures.isEmpty()) {
                    rolling.truncate(rolling.endOffset() - 3);
                    broker.settle();
                }
            }
            failed = !broker.failures.isEmpty();
            assertThat(failed || broker.disk.gatheredWrites() > 14).isTrue();

            broker.restartAfterPowerCut();

            rolling.afterRestart();
            other.afterRestart();
        }
        assertThat(step).isGreaterThan(50);
    }
}
