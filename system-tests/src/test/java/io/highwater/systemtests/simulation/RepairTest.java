package io.highwater.systemtests.simulation;

import static io.highwater.broker.replication.Acks.ALL;
import static io.highwater.broker.replication.Acks.LEADER;
import static io.highwater.systemtests.simulation.Machine.RESERVE_BYTES;
import static io.highwater.systemtests.simulation.Story.A;
import static io.highwater.systemtests.simulation.Story.B;
import static io.highwater.systemtests.simulation.Story.C;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.metadata.ChangeReason;
import io.highwater.storage.Appended;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Damage that no client meets. The scrub begins a minute after the start, and then asks again each minute. */
class RepairTest {
    private static final long MINUTE = 60_000;

    @RegisterExtension
    final Story cluster = new Story();

    private final List<String> written = new ArrayList<>();

    @Test
    void aFollowerCopiesItsLogAgain() {
        writeKilobytes(100);
        spoil(B);

        cluster.runFor(MINUTE);

        assertRepaired(B);
        assertThat(cluster.reasons()).containsExactly(ChangeReason.REPLICA_DAMAGED, ChangeReason.FOLLOWER_CAUGHT_UP);
    }

    @Test
    void aLeaderHandsOverFirstSoThatNotEvenAcksOneLosesARecord() {
        writeKilobytes(100);
        spoil(A);
        cluster.runFor(MINUTE - 500 - cluster.parts().scheduler.nowMillis());
        List.of(B, C).forEach(id -> cluster.parts().network.cut(A, id).holdFor(900));

        for (int tries = 0; tries < 100 && cluster.partition().leader() == A; tries++) {
            String value = "quick-" + written.size();
            Receipt<Appended> receipt = cluster.awaitAnswer(cluster.send(cluster.plain(LEADER, value)));
            if (receipt.succeeded()) {
                written.add(value);
            }
            cluster.runFor(50);
        }

        cluster.runFor(2_000);
        assertThat(written).hasSizeGreaterThan(105);
        assertRepaired(A);
        cluster.awaitLeader(A);
    }

    @Test
    void aReplicaThatWritersNeedStaysUntilAnotherIsBack() {
        writeKilobytes(100);
        cluster.crash(C);
        spoil(B);

        cluster.runFor(3 * MINUTE);
        assertThat(cluster.log(B).flawed()).isTrue();
        assertThat(cluster.reasons()).doesNotContain(ChangeReason.REPLICA_DAMAGED);
        writeKilobytes(1);

        cluster.start(C);
        cluster.runFor(MINUTE + 5_000);
        assertRepaired(B);
    }

    @Test
    void theOnlyCopyIsLeftAsItIsAndServesOn() {
        cluster.startWith(3, List.of(A), Map.of());
        writeKilobytes(100);
        spoil(A);

        cluster.runFor(3 * MINUTE);
        writeKilobytes(1);

        assertThat(cluster.log(A).flawed()).isTrue();
        assertThat(cluster.reasons()).isEmpty();
        assertThat(cluster.cuts(A)).isEmpty();
        assertThat(cluster.fetch(A, 99).succeeded()).isTrue();
    }

    @Test
    void aRepairDoesNotNeedTheLogsSpaceTwice() {
        writeKilobytes(1_000);
        spoil(B);
        cluster.broker(B).leaveFree(2 * RESERVE_BYTES);

        cluster.runFor(MINUTE + 20_000);

        assertRepaired(B);
    }

    @Test
    void aDamagedReplicaOnAFullDiskWaitsForSpaceRatherThanFailAWrite() {
        writeKilobytes(100);
        spoil(B);
        cluster.broker(B).leaveFree(0);
        cluster.runFor(1_000);

        assertThat(cluster.fetch(B, 0).succeeded()).isFalse();
        cluster.runFor(10_000);
        assertThat(cluster.log(B).damaged()).isTrue();

        cluster.broker(B).leaveFree(4 * RESERVE_BYTES);
        assertRepaired(B);
    }

    private void writeKilobytes(int count) {
        for (int i = 0; i < count; i++) {
            written.add(written.size() + ".".repeat(1_000));
            cluster.produce(ALL, written.get(written.size() - 1));
        }
        cluster.runFor(3_000);
    }

    private void spoil(int brokerId) {
        Machine broker = cluster.broker(brokerId);
        broker.flipBit(cluster.id(), broker.segments(cluster.id()).get(0), 500);
    }

    private void assertRepaired(int brokerId) {
        cluster.await(() -> !cluster.cuts(brokerId).isEmpty());
        cluster.awaitIsr(A, B, C);
        assertThat(cluster.log(brokerId).flawed()).isFalse();
        assertThat(cluster.stored(brokerId)).isEqualTo(written);
    }
}
