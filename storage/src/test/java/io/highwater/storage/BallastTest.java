package io.highwater.storage;

import static io.highwater.storage.SimulatedStore.A;
import static io.highwater.storage.SimulatedStore.B;
import static io.highwater.storage.SimulatedStore.DATA;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Another program takes every byte of the disk, again and again. */
class BallastTest {
    private final SimulatedStore broker = new SimulatedStore(1);

    @BeforeEach
    void start() throws IOException {
        broker.settings = broker.settings.withReserve(8L << 20);
        broker.start().log(A).configure(LogSettings.KEEP_ALL.withSegmentBytes(5_000));
        broker.idle();
    }

    private void takeAllSpace() {
        broker.disk.limitTo(broker.disk.usedBytes());
    }

    @Test
    void whatWasAcknowledgedIsWrittenOutEvenIfTheDiskFillsBetweenTwoMeasurements() {
        broker.fill(A, 5);
        takeAllSpace();

        List<String> values = broker.fill(B, 200);

        assertThat(broker.failures).isEmpty();
        assertThat(broker.shard(A).space()).isEqualTo(DiskSpace.FULL);
        assertThat(broker.values(B)).isEqualTo(values);
    }

    @Test
    void deletionsGoOnAlthoughTheOtherProgramTakesAllThatEachOneFrees() {
        broker.fill(A, 80);
        broker.commit(A);
        broker.idle();

        for (int start = 4; start <= 80; start += 4) {
            takeAllSpace();
            broker.pass(500);
            broker.log(A).advanceStartTo(start);
            broker.settle();

            assertThat(broker.failures).isEmpty();
            assertThat(broker.log(A).startOffset()).isEqualTo(start);
        }
        long wholeBytes = 1 << 20;
        assertThat(broker.disk.sizeBytes(DATA.resolve(Ballast.FILE))).isBetween(wholeBytes / 2, wholeBytes - 1);

        broker.disk.limitTo(100 << 20);
        broker.idle();
        assertThat(broker.disk.sizeBytes(DATA.resolve(Ballast.FILE))).isEqualTo(wholeBytes);
    }

    @Test
    void aStoreStartsOnADiskWithoutAFreeByte() throws IOException {
        List<String> values = broker.fill(A, 10);
        broker.disk.killProcess();
        takeAllSpace();

        assertThat(broker.start().values(A)).isEqualTo(values);
    }

    @Test
    void aWriteThatFailsWhileTheDiskHasSpaceIsNotRepeated() {
        broker.fill(A, 1);
        broker.disk.failAfter(0);
        long before = broker.disk.operations();

        broker.idle();

        assertThat(broker.failures).hasSize(1);
        assertThat(broker.disk.operations()).isEqualTo(before + 1);
    }
}
