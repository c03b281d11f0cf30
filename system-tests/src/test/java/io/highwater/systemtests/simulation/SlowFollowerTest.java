package io.highwater.systemtests.simulation;

import static io.highwater.broker.replication.Acks.ALL;
import static io.highwater.systemtests.simulation.Story.A;
import static io.highwater.systemtests.simulation.Story.B;
import static io.highwater.systemtests.simulation.Story.C;
import static io.highwater.systemtests.simulation.Story.D;
import static io.highwater.systemtests.simulation.Story.E;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.broker.replication.ReplicaShard;
import io.highwater.metadata.ChangeReason;
import io.highwater.metadata.status.ReplicaStatus;
import io.highwater.metadata.status.StatusQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A follower that holds up commits leaves the ISR early, and returns once it has shown that it keeps up. */
class SlowFollowerTest {
    @RegisterExtension
    final Story cluster = new Story();

    @Test
    void commitsWaitUntilASlowFollowerHasLeftTheIsrAndItRejoinsOnceCaughtUp() {
        cluster.broker(C).hungDisk.begin();
        assertThat(cluster.millisFor(() -> cluster.produce(ALL, "a"))).isBetween(900L, 1_200L);
        assertThat(cluster.partition().osr()).containsExactly(C);
        assertThat(cluster.millisFor(() -> cluster.produce(ALL, "b"))).isLessThan(20);

        cluster.broker(C).hungDisk.end();
        cluster.awaitIsr(A, B, C);
        assertThat(cluster.stored(C)).containsExactly("a", "b");
        assertThat(cluster.reasons()).containsExactly(ChangeReason.FOLLOWER_SLOW, ChangeReason.FOLLOWER_CAUGHT_UP);
    }

    @Test
    void aFollowerThatNeverReachesANewLeaderLeavesJustAsEarly() {
        cluster.startWith(5, Map.of());
        cluster.produce(ALL, "a");
        cluster.runFor(100);
        cluster.cut(B, C);
        cluster.crash(A);
        cluster.awaitLeader(B);

        assertThat(cluster.millisFor(() -> cluster.produce(ALL, "b"))).isLessThan(1_200);
        assertThat(cluster.partition().isr()).containsExactly(B, D, E);
    }

    @Test
    void probationDoublesWithEachRelapse() {
        List<Long> seconds = new ArrayList<>();
        for (int relapse = 0; relapse < 3; relapse++) {
            cluster.broker(C).hungDisk.begin();
            cluster.produce(ALL, "x" + relapse);
            cluster.broker(C).hungDisk.end();
            seconds.add(Math.round(cluster.millisFor(() -> cluster.awaitIsr(A, B, C)) / 1_000.0));
        }
        assertThat(seconds).containsExactly(1L, 2L, 4L);
    }

    @Test
    void probationIsWaivedBelowMinIsr() {
        cluster.broker(C).hungDisk.begin();
        cluster.produce(ALL, "a");
        cluster.broker(C).hungDisk.end();
        cluster.crash(B);
        assertThat(cluster.millisFor(() -> cluster.awaitIsr(A, C))).isLessThan(100);
    }

    @Test
    void theLastFollowerIsGivenTheFullLagTime() {
        cluster.crash(C);
        cluster.broker(B).hungDisk.begin();
        cluster.send(cluster.plain(ALL, "x"));
        assertThat(cluster.millisFor(() -> cluster.awaitIsr(A))).isBetween(9_900L, 10_200L);
        assertThat(cluster.reasons()).endsWith(ChangeReason.FOLLOWER_LAGGING);
    }

    @Test
    void aLeaderReportsItselfAsDoubtfulOnlyWhileAFollowerLags() {
        StatusQuery doubtful = new StatusQuery(StatusQuery.Scope.DOUBTFUL, null);
        ReplicaShard leader = cluster.broker(A).process().shardOf(cluster.id());
        cluster.broker(B).hungDisk.holdFor(3_000);
        cluster.broker(C).hungDisk.holdFor(3_000);
        cluster.send(cluster.plain(ALL, "a"));
        assertThat(leader.status(doubtful)).isEmpty();

        cluster.runFor(1_500);
        assertThat(leader.status(doubtful).get(0).followers()).hasSize(2).allMatch(ReplicaStatus.Follower::lags);

        cluster.runFor(2_000);
        assertThat(leader.status(doubtful)).isEmpty();
    }

    @Test
    void nobodyLeavesEarlyWhenSeveralAreLate() {
        cluster.broker(B).hungDisk.holdFor(3_000);
        cluster.broker(C).hungDisk.holdFor(3_000);
        cluster.produce(ALL, "a");
        assertThat(cluster.reasons()).isEmpty();
    }

    @Test
    void aFollowerThatIsAlwaysALittleBehindIsAdmittedUnderSteadyLoad() {
        cluster.crash(C);
        Cluster parts = cluster.parts();
        parts.scheduler.repeat(2, () -> {
            cluster.plain(ALL, "at " + parts.scheduler.nowMillis())
                    .arriveAt(parts, cluster.broker(A).process(), 1_000, new Receipt<>());
            return true;
        });
        parts.network.delay(C, A, 40);
        cluster.start(C);
        assertThat(cluster.millisFor(() -> cluster.awaitIsr(A, B, C))).isLessThan(1_000);
    }
}
