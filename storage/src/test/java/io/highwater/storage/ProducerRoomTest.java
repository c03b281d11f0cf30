package io.highwater.storage;

import static io.highwater.storage.SimulatedStore.A;
import static io.highwater.storage.SimulatedStore.B;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.highwater.metadata.PartitionId;
import io.highwater.storage.simulation.TestBatches;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ProducerRoomTest {
    private static final int ROOM = 160;
    private static final int FOR_A_CROWD = 140;

    private final SimulatedStore broker = new SimulatedStore(1);

    @BeforeEach
    void crowdOnePartition() throws IOException {
        broker.settings = broker.settings.withHeap(new StoreHeap(ROOM * ProducerRoom.PRODUCER_BYTES, 1 << 20));
        broker.start();
        for (int id = 0; id < FOR_A_CROWD; id++) {
            send(A, id, 0);
        }
    }

    private long send(PartitionId partition, long producer, int sequence) {
        broker.log(partition).requireRoomForProducer(producer);
        Appended appended = broker.log(partition).appendAsLeader(TestBatches.idempotent(producer, 0, sequence, "a"), 0);
        broker.settle();
        return appended.baseOffset();
    }

    @Test
    void aFloodOfProducersStopsOnlyNewOnesOnItsOwnPartition() {
        assertThatThrownBy(() -> send(A, 1000, 0)).hasMessageContaining("highwater.producer-memory");

        assertThat(send(A, 0, 0)).as("a retry of the oldest").isZero();
        assertThat(send(A, 0, 1)).isEqualTo(FOR_A_CROWD);
        for (int id = 0; id < ROOM - FOR_A_CROWD; id++) {
            send(B, id, 0);
        }
        assertThatThrownBy(() -> send(B, 1000, 0)).hasMessageContaining("highwater.producer-memory");
    }

    @Test
    void quietProducersMakeRoomAndStayForgottenAfterARestart() throws IOException {
        broker.tick(ProducerRoom.QUIET_MILLIS / 2);
        send(A, 7, 1);

        broker.tick(ProducerRoom.QUIET_MILLIS / 2 + 1000);
        send(A, 1000, 0);
        broker.idle();
        broker.restartAfterPowerCut();

        assertThat(broker.log(A).producers()).extracting(ProducerStatus::id).containsExactlyInAnyOrder(7L, 1000L);
    }

    @Test
    void aDeletedLogGivesItsRoomBack() {
        broker.store.shard(0).delete(broker.log(A));

        for (int id = 0; id < FOR_A_CROWD; id++) {
            assertThat(send(B, id, 0)).isEqualTo(id);
        }
    }
}
