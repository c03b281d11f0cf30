package io.highwater.storage;

import static io.highwater.storage.SimulatedStore.A;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.storage.simulation.TestBatches;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TruncationTest {
    private final SimulatedStore broker = new SimulatedStore(1);

    @BeforeEach
    void start() throws IOException {
        broker.start();
    }

    @Test
    void anEpochEndsWhereTheNextBeginsAndACutTakesItsEpochsAlong() {
        broker.write(A, 2, "a", "b");
        broker.write(A, 4, "c");
        broker.write(A, 7, "d");
        PartitionLog log = broker.log(A);

        assertThat(log.endOfEpoch(1)).isEqualTo(new EpochEnd(1, 0));
        assertThat(log.endOfEpoch(3)).isEqualTo(new EpochEnd(2, 2));
        assertThat(log.endOfEpoch(9)).isEqualTo(new EpochEnd(7, 4));
        assertThat(LongStream.rangeClosed(-1, 4).mapToInt(log::epochAt)).containsExactly(-1, 2, 2, 4, 7, -1);

        broker.truncate(A, 2);

        assertThat(log.endOfEpoch(9)).isEqualTo(new EpochEnd(2, 2));
    }

    @Test
    void aCutWithinABatchRemovesAllOfItAndLowersTheHighWatermarkForGood() throws IOException {
        broker.write(A, 0, "a");
        broker.log(A).appendAsLeader(TestBatches.of("b", "c"), 0);
        broker.log(A).setHighWatermark(3);

        broker.truncate(A, 2);
        broker.write(A, 1, "x", "y");
        broker.tick(1_000);
        broker.settle();
        broker.restartAfterPowerCut();

        assertThat(broker.values(A)).containsExactly("a", "x", "y");
        assertThat(broker.log(A).highWatermark()).isEqualTo(1);
    }

    @Test
    void aSyncThatWasUnderWayWhenTheLogWasCutIsNeverReported() {
        broker.write(A, 0, "a");
        broker.journalThread.hold();
        broker.write(A, 0, "b", "c");
        broker.truncate(A, 1);

        broker.journalThread.resume();
        broker.settle();
        broker.write(A, 1, "x");

        assertThat(broker.events).containsExactly("synced 1", "cut", "synced 2");
    }

    @Test
    void aDeletedLogLeavesNoFilesAndItsSuccessorHearsNothingOfIt() throws IOException {
        broker.write(A, 5, "old");
        broker.idle();
        broker.journalThread.hold();
        broker.write(A, 5, "old", "old");
        broker.log(A).truncateTo(1, () -> broker.events.add("cut"));
        broker.shard(A).delete(broker.log(A));
        assertThat(broker.log(A).endOffset()).isZero();

        broker.journalThread.resume();
        broker.settle();

        assertThat(broker.events).containsExactly("synced 1");
        assertThat(broker.files(A, "")).isEmpty();
        broker.restartAfterPowerCut();
        assertThat(broker.partitions()).isEmpty();
    }

    @Test
    void cuttingALongLogAfterARestartReadsOnlyItsEndAndStillKnowsItsFirstProducer() throws IOException {
        broker.settings = broker.settings.withSizes(4 << 20, 4 << 20);
        broker.restartCleanly();
        broker.log(A).appendAsLeader(TestBatches.idempotent(9, 0, 0, "first"), 0);
        for (int i = 0; i < 36; i++) {
            broker.write(A, 0, "\0".repeat(1 << 20));
        }
        broker.restartAfterPowerCut();
        broker.restartCleanly();
        long before = broker.disk.bytesRead();

        broker.truncate(A, 35);

        assertThat(broker.disk.bytesRead() - before).isLessThan(20 << 20);
        assertThat(broker.log(A)
                        .appendAsLeader(TestBatches.idempotent(9, 0, 0, "first"), 0)
                        .baseOffset())
                .isZero();
    }

    @Test
    void cuttingWhatIsOnlyInTheJournalRereadsNothingAndLastsThroughAPowerCut() throws IOException {
        List<String> kept = new ArrayList<>(broker.fill(A, 100));
        broker.idle();
        broker.log(A).appendAsLeader(TestBatches.idempotent(9, 0, 0, "kept"), 0);
        broker.log(A).appendAsLeader(TestBatches.idempotent(9, 0, 1, "cut", "too"), 1);
        broker.log(A).setHighWatermark(103);
        long before = broker.disk.bytesRead();

        broker.truncate(A, 102);

        assertThat(broker.disk.bytesRead() - before).isLessThanOrEqualTo(4096);
        broker.restartAfterPowerCut();
        assertThat(broker.log(A).highWatermark()).isEqualTo(101);
        assertThat(broker.log(A).lastEpoch()).isZero();
        broker.log(A).appendAsLeader(TestBatches.idempotent(9, 0, 1, "sent", "again"), 2);
        kept.addAll(List.of("kept", "sent", "again"));
        assertThat(broker.values(A)).isEqualTo(kept);
    }
}
