package io.highwater.systemtests.simulation;

import static io.highwater.broker.replication.Acks.ALL;
import static io.highwater.systemtests.simulation.Network.CONTROLLER;
import static io.highwater.systemtests.simulation.Story.A;
import static io.highwater.systemtests.simulation.Story.B;
import static io.highwater.systemtests.simulation.Story.C;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.storage.simulation.SimulatedDisk;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** When every candidate has restarted, any of them may have lost records unawares, so their logs are compared. */
class TotalOutageTest {
    @RegisterExtension
    final Story cluster = new Story();

    @Test
    void anOldLeaderThatHasLostItsTailDoesNotWinByStartingFirst() {
        cluster.produce(ALL, "a");
        SimulatedDisk oldImage = cluster.broker(A).image();
        cluster.produce(ALL, "b");
        blackOut();
        cluster.broker(A).restore(oldImage);

        cluster.start(A);
        cluster.runFor(5_000);
        assertThat(cluster.stored(A)).containsExactly("a");
        assertThat(cluster.partition().offline()).isTrue();

        cluster.start(B);
        cluster.start(C);
        cluster.awaitLeader(B);
        cluster.awaitIsr(A, B, C);
        assertThat(cluster.stored(A)).containsExactly("a", "b");
    }

    @Test
    void theBestThatIsPresentLeadsOnceTheWaitIsOverThoughTheControllerChanged() {
        cluster.produce(ALL, "a");
        blackOut();
        cluster.start(B);
        cluster.start(C);
        cluster.runFor(1_000);
        cluster.parts().controller.crash();
        cluster.parts().controller.start();

        assertThat(cluster.millisFor(() -> cluster.awaitLeader(B))).isBetween(10_000L, 11_000L);
        cluster.awaitIsr(B, C);
        assertThat(cluster.consume()).containsExactly("a");
    }

    @Test
    void aReplicaThatHasNotRestartedLeadsWithoutAWait() {
        cluster.produce(ALL, "a");
        cluster.crash(C);
        cluster.cut(B, CONTROLLER);
        cluster.awaitIsr(A);
        cluster.crash(A);

        cluster.mend(B, CONTROLLER);
        assertThat(cluster.millisFor(() -> cluster.awaitLeader(B))).isLessThan(1_500);
    }

    private void blackOut() {
        cluster.parts().controller.crash();
        cluster.parts().machines.forEach(Machine::cutPower);
        cluster.parts().controller.start();
    }
}
