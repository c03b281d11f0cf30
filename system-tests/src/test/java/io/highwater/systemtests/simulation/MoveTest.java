package io.highwater.systemtests.simulation;

import static io.highwater.broker.replication.Acks.ALL;
import static io.highwater.broker.replication.Acks.LEADER;
import static io.highwater.systemtests.simulation.Story.A;
import static io.highwater.systemtests.simulation.Story.B;
import static io.highwater.systemtests.simulation.Story.C;
import static io.highwater.systemtests.simulation.Story.D;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.broker.membership.Readiness;
import io.highwater.metadata.ChangeReason;
import io.highwater.metadata.Move;
import io.highwater.metadata.command.Command;
import io.highwater.storage.Appended;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A move adds, waits for catch-up and then removes, whoever fails meanwhile. */
class MoveTest {
    private static final long SLOW = 1_000;
    private static final List<String> BACKLOG =
            IntStream.range(0, 10).mapToObj(index -> index + ".".repeat(500)).toList();

    @RegisterExtension
    final Story cluster = new Story();

    @BeforeEach
    void leaveOneBrokerFree() {
        cluster.startWith(4, List.of(A, B, C), Map.of());
        cluster.produce(ALL, BACKLOG.toArray(String[]::new));
    }

    private boolean hasLog(int brokerId) {
        return !cluster.broker(brokerId).process().logs().isEmpty();
    }

    private void cancel() {
        cluster.command(new Command.CancelMoves(cluster.parts().scheduler.nextId(), null));
    }

    @Test
    void aLeaderThatSeesARemovalAndAReturnAtOnceDoesNotReadmitTheEmptyReplica() {
        cluster.cut(A, C);
        cluster.broker(A).skipsVersions = true;
        cluster.broker(A).staleMetadata.begin();
        cluster.move(null, A, B);
        cluster.await(() -> !hasLog(C));
        cluster.move(null, A, B, C);
        cluster.await(() -> hasLog(C));

        cluster.broker(A).staleMetadata.end();
        cluster.runFor(1_000);
        assertThat(cluster.partition().isr()).containsExactly(A, B);
        assertThat(cluster.stored(C)).isEmpty();

        cluster.mend(A, C);
        cluster.awaitMoved(A, B, C);
        assertThat(cluster.stored(C)).isEqualTo(BACKLOG);
    }

    @Test
    void theOldReplicaStaysUntilTheNewOneHasEverything() {
        cluster.cut(A, D);
        cluster.move(null, A, B, D);
        cluster.runFor(5_000);
        assertThat(cluster.partition().isr()).containsExactly(A, B, C);
        assertThat(cluster.partition().underReplicated()).isFalse();
        assertThat(Readiness.backInSync(cluster.parts().image(), D)).isTrue();

        cluster.mend(A, D);
        cluster.awaitMoved(A, B, D);
        cluster.runFor(1_000);

        assertThat(cluster.stored(D)).isEqualTo(BACKLOG);
        assertThat(hasLog(C)).isFalse();
        assertThat(cluster.broker(C).segments(cluster.id())).isEmpty();
    }

    @Test
    void aLeaderThatIsMovedAwayHandsOverAndLosesNothingUnderAcksOne() {
        cluster.move(null, D, B, C);
        Map<String, Receipt<Appended>> writes = new LinkedHashMap<>();
        while (cluster.partition().move() != null) {
            String value = Integer.toString(writes.size());
            writes.put(value, cluster.send(cluster.plain(LEADER, value)));
            assertThat(writes).hasSizeLessThan(10_000);
        }
        cluster.awaitMoved(D, B, C);
        cluster.runFor(100);

        writes.values().removeIf(write -> !write.succeeded());
        List<String> expected = new ArrayList<>(BACKLOG);
        expected.addAll(writes.keySet());
        assertThat(cluster.consume()).isEqualTo(expected).hasSizeGreaterThan(BACKLOG.size());
        assertThat(cluster.reasons()).endsWith(ChangeReason.MOVE_HANDOVER, ChangeReason.MOVE_FINISHED);
    }

    @Test
    void aWriteThatIsOpenWhenAMoveRaisesTheEpochIsStillAcknowledged() {
        cluster.cut(A, B);
        Receipt<Appended> open = cluster.send(cluster.plain(ALL, "open"));
        cluster.move(null, A, B);
        cluster.awaitMoved(A, B);
        assertThat(open.answered()).isFalse();

        cluster.mend(A, B);

        assertThat(cluster.awaitAnswer(open).succeeded()).isTrue();
        assertThat(cluster.stored(B)).endsWith("open");
    }

    @Test
    void aMoveSurvivesTheCrashOfEveryPartyAndTheLossOfTheNewDisk() {
        cluster.move(SLOW, D, B, C);
        cluster.runFor(1_000);
        cluster.broker(D).wipe();
        cluster.start(D);
        cluster.runFor(1_000);
        cluster.crash(A);
        cluster.runFor(1_000);
        assertThat(cluster.partition().moveStage()).isEqualTo(Move.Stage.COPYING);
        cluster.parts().controller.crash();
        List.of(B, C, D).forEach(id -> cluster.broker(id).cutPower());

        cluster.parts().start();

        cluster.awaitMoved(D, B, C);
        assertThat(cluster.stored(D)).isEqualTo(BACKLOG);
    }

    @Test
    void aCancelledMoveLeavesNothingBehind() {
        cluster.move(SLOW, D, B, C);
        cluster.await(() -> hasLog(D) && cluster.log(D).endOffset() > 0);

        cancel();

        cluster.awaitMoved(A, B, C);
        cluster.await(() -> !hasLog(D));
        cluster.produce(ALL, "after");
        assertThat(cluster.stored(C)).hasSize(BACKLOG.size() + 1);
    }

    @Test
    void aBrokerThatWasDownDeletesWhatWasMovedAwayWhenItReturns() {
        cluster.crash(C);
        cluster.move(null, A, B, D);
        cluster.awaitMoved(A, B, D);

        cluster.start(C);
        cluster.runFor(1_000);

        assertThat(hasLog(C)).isFalse();
        assertThat(cluster.broker(C).segments(cluster.id())).isEmpty();
    }

    @Test
    void aCopyThatWasMovedAwayIsKeptWhileItMayBeTheLastAndCanBeElected() {
        cluster.crash(C);
        cluster.move(null, A);
        cluster.awaitMoved(A);
        cluster.parts().invariants.waive(cluster.id());
        cluster.broker(A).wipe();
        cluster.start(A);

        cluster.start(C);
        cluster.runFor(5_000);
        cluster.move(null, C, A);
        cluster.elect(C, true);

        cluster.awaitMoved(C, A);
        assertThat(cluster.stored(A)).isEqualTo(BACKLOG);
    }

    @Test
    void aReplicaThatReturnsWithItsOldLogCutsWhatWasNeverCommitted() {
        cluster.cut(A, B, C);
        cluster.produce(LEADER, "lost");
        cluster.awaitLeader(B);
        cluster.broker(A).skipsVersions = true;
        cluster.broker(A).staleMetadata.begin();
        cluster.move(null, B, C);
        cluster.awaitMoved(B, C);
        cluster.produce(ALL, "kept");
        cluster.move(null, B, C, A);

        cluster.broker(A).staleMetadata.end();
        cluster.mend(A, B, C);

        cluster.awaitMoved(B, C, A);
        assertThat(cluster.cuts(A)).containsExactly((long) BACKLOG.size());
        assertThat(cluster.stored(A)).endsWith("kept").doesNotContain("lost");
    }

    @Test
    void writesGoOnWhileTheFactorFallsToOneAndRisesAgain() {
        cluster.move(null, B);
        cluster.awaitMoved(B);
        cluster.produce(ALL, "alone");
        cluster.move(SLOW, B, C, D);
        cluster.produce(ALL, "while copying");
        assertThat(cluster.partition().minIsr()).isEqualTo(1);

        cluster.awaitMoved(B, C, D);

        assertThat(cluster.partition().minIsr()).isEqualTo(2);
        assertThat(cluster.stored(D)).endsWith("alone", "while copying");
    }
}
