package io.highwater.systemtests.simulation;

import static io.highwater.broker.replication.Acks.ALL;
import static io.highwater.broker.replication.Acks.LEADER;
import static io.highwater.systemtests.simulation.Story.A;
import static io.highwater.systemtests.simulation.Story.B;
import static io.highwater.systemtests.simulation.Story.C;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Compaction across replicas. Each compacts by itself; {@code "k="} is the tombstone of k. */
class CompactionTest {
    @RegisterExtension
    final Story cluster = new Story();

    @BeforeEach
    void compactEagerly() {
        cluster.startWith(
                3,
                Map.of(
                        "cleanup.policy", "compact",
                        "segment.ms", "200",
                        "min.cleanable.dirty.ratio", "0.01",
                        "delete.retention.ms", "3000"));
    }

    @Test
    void aFollowerCatchesUpOverGapsAndKeepsWhatItHas() {
        cluster.produce(ALL, "kept=1");
        cluster.crash(C);
        cluster.produce(ALL, "k=1", "k=2", "j=1", "k=3");
        awaitStored(A, "kept=1", "j=1", "k=3");

        cluster.start(C);
        cluster.awaitIsr(A, B, C);
        assertThat(cluster.stored(C)).containsExactly("kept=1", "j=1", "k=3");
        assertThat(cluster.cuts(C)).isEmpty();
    }

    @Test
    void aValueThatIsNotCommittedSupersedesNothing() {
        cluster.produce(ALL, "k=1");
        cluster.crash(C);
        cluster.crash(B);
        cluster.produce(LEADER, "k=2");
        cluster.runFor(20_000);
        assertThat(cluster.consume()).containsExactly("k=1");
    }

    @Test
    void aBrokerThatIsDownHoldsNoTombstoneBackAndRevivesNothingWhenItIsElected() {
        cluster.produce(ALL, "k=1", "kept=1");
        cluster.crash(C);
        cluster.produce(ALL, "k=");
        awaitStored(A, "kept=1");

        cluster.start(C);
        cluster.awaitIsr(A, B, C);
        cluster.elect(C, false);
        cluster.awaitLeader(C);
        assertThat(cluster.consume()).containsExactly("kept=1");
        assertThat(cluster.cuts(C)).containsExactly(0L);
    }

    @Test
    void aReplicaThatStartedFromEmptyPassesOnThatTombstonesAreMissing() {
        cluster.startWith(5, cluster.parts().image().topic("story").configs());
        cluster.produce(ALL, "k=1", "kept=1");
        cluster.crash(B);
        cluster.crash(C);
        cluster.produce(ALL, "k=");
        awaitStored(A, "kept=1");
        cluster.start(B);
        cluster.awaitIsr(A, B, Story.D, Story.E);
        cluster.crash(B);
        cluster.start(B);
        cluster.awaitIsr(A, B, Story.D, Story.E);
        cluster.elect(B, false);
        cluster.awaitLeader(B);

        cluster.start(C);
        cluster.await(() -> cluster.partition().isr().contains(C));
        assertThat(cluster.stored(C)).containsExactly("kept=1");
    }

    @Test
    void theLeaderKeepsTombstonesForAFollowerThatIsBehindButAlive() {
        cluster.produce(ALL, "k=1", "kept=1");
        cluster.cut(A, C);
        cluster.produce(ALL, "k=");
        awaitStored(B, "kept=1");
        cluster.runFor(20_000);
        assertThat(cluster.stored(A)).containsExactly("kept=1", "k=");

        cluster.mend(A, C);
        awaitStored(C, "kept=1");
        awaitStored(A, "kept=1");
        assertThat(cluster.cuts(C)).isEmpty();
    }

    @Test
    void aFollowerThatIsAliveButStuckHoldsTombstonesForTenMinutes() {
        cluster.produce(ALL, "k=1", "kept=1");
        cluster.cut(A, C);
        cluster.produce(ALL, "k=");
        cluster.runFor(600_000);
        awaitStored(A, "kept=1");

        cluster.mend(A, C);
        cluster.awaitIsr(A, B, C);
        assertThat(cluster.stored(C)).containsExactly("kept=1");
    }

    @Test
    void aValueThatOnlyALostRecordSupersededIsBackAfterAnUncleanElection() {
        cluster.produce(ALL, "k=1");
        cluster.produce(ALL, "kept=1");
        cluster.crash(C);
        cluster.produce(ALL, "k=lost");
        awaitStored(A, "kept=1", "k=lost");
        cluster.crash(A);
        cluster.crash(B);
        cluster.start(C);
        cluster.parts().invariants.waive(cluster.id());
        cluster.elect(C, true).result();

        cluster.start(A);
        cluster.awaitIsr(A, C);
        assertThat(cluster.stored(A)).containsExactly("k=1", "kept=1");
    }

    private void awaitStored(int broker, String... values) {
        for (int second = 0; second < 60 && !cluster.stored(broker).equals(List.of(values)); second++) {
            cluster.runFor(1_000);
        }
        assertThat(cluster.stored(broker)).containsExactly(values);
    }
}
