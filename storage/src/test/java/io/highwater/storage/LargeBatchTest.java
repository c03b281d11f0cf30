package io.highwater.storage;

import static io.highwater.storage.SimulatedStore.A;
import static io.highwater.storage.SimulatedStore.drain;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.metadata.ErrorCode;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A batch that is larger than the whole tail, as one of 64 MiB is with the default sizes. */
class LargeBatchTest {
    private static final String LARGE = "x".repeat(3 << 20);

    private final SimulatedStore broker = new SimulatedStore(1);

    @BeforeEach
    void writeOne() throws IOException {
        broker.settings = broker.settings.withSizes(12 << 20, 3 << 20);
        broker.start();
        broker.write(A, 0, LARGE);
    }

    private Answer<Batches> read() {
        return broker.read(A, 0, 1, 1 << 20, true);
    }

    @Test
    void manyReadersTakeTurnsAndDoNotEachHoldACopy() {
        Batches first = read().value();
        Batches second = read().value();

        assertThat(read().error()).isEqualTo(ErrorCode.KAFKA_STORAGE_ERROR);
        assertThat(broker.log(A).damaged()).isFalse();

        first.release();
        assertThat(drain(read().value())).containsExactly(LARGE);
        assertThat(drain(second)).containsExactly(LARGE);
    }

    @Test
    void aReaderWithoutRoomForItDoesNotLoadIt() {
        long before = broker.disk.bytesRead();

        assertThat(drain(broker.read(A, 0, 1, 1_000, false).value())).isEmpty();

        assertThat(broker.disk.bytesRead() - before).isLessThan(100_000);
    }

    @Test
    void aFollowerStoresItAndRecoversItFromTheJournal() throws IOException {
        SimulatedStore follower = new SimulatedStore(2);
        follower.settings = broker.settings;
        follower.start();

        read().value().buffers().forEach(batches -> follower.log(A).appendAsFollower(batches, 0));
        follower.settle();
        assertThat(follower.shard(A).hasRoom()).isTrue();
        follower.restartAfterPowerCut();

        assertThat(follower.values(A)).containsExactly(LARGE);
    }
}
