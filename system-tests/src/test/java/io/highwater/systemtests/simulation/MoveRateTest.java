package io.highwater.systemtests.simulation;

import static io.highwater.broker.replication.Acks.ALL;
import static io.highwater.systemtests.simulation.Story.A;
import static io.highwater.systemtests.simulation.Story.B;
import static io.highwater.systemtests.simulation.Story.C;
import static io.highwater.systemtests.simulation.Story.D;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.highwater.metadata.PartitionId;
import io.highwater.metadata.Throttle;
import io.highwater.metadata.command.Command;
import io.highwater.metadata.command.MoveOrder;
import io.highwater.metadata.settings.SettingEdit;
import io.highwater.metadata.status.OutOfSyncReason;
import io.highwater.metadata.status.ReplicaStatus;
import io.highwater.metadata.status.StatusQuery;
import io.highwater.storage.Appended;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The rate limit of moves, in virtual time. Each partition holds ten seconds' worth. */
class MoveRateTest {
    private static final long RATE = 10_000;

    /** With its batch's header, a thousand bytes. */
    private static final String VALUE = ".".repeat(930);

    @RegisterExtension
    final Story cluster = new Story();

    @BeforeEach
    void leaveOneBrokerFree() {
        cluster.startWith(4, List.of(A, B, C), Map.of());
    }

    private void fill(PartitionId id) {
        for (int batch = 0; batch < 100; batch++) {
            Write write = new Write(id, ALL, cluster.plain(ALL, VALUE).bytes());
            int leader = cluster.parts().image().partition(id).leader();
            cluster.awaitAnswer(cluster.sendTo(leader, write)).result();
        }
    }

    /** A full partition on each of these brokers. */
    private List<PartitionId> partitionsOn(Integer... leaders) {
        UUID topic = cluster.parts()
                .createTopic("others", List.of(leaders).stream().map(List::of).toList(), Map.of());
        cluster.runFor(100);
        List<PartitionId> ids = IntStream.range(0, leaders.length)
                .mapToObj(index -> new PartitionId(topic, index))
                .toList();
        ids.forEach(this::fill);
        return ids;
    }

    private void start(List<PartitionId> ids, List<Integer> brokers) {
        List<MoveOrder> orders = IntStream.range(0, ids.size())
                .mapToObj(index -> new MoveOrder(ids.get(index), List.of(brokers.get(index)), null))
                .toList();
        cluster.command(new Command.StartMoves(cluster.parts().scheduler.nextId(), orders, RATE, null, false));
    }

    private long millisUntilLeft(List<PartitionId> ids, int left) {
        return cluster.millisFor(() -> cluster.await(() -> ids.stream()
                        .filter(id -> cluster.parts().image().partition(id).move() != null)
                        .count()
                <= left));
    }

    private ReplicaStatus status() {
        return cluster.broker(A)
                .process()
                .shardOf(cluster.id())
                .status(StatusQuery.replicasOf(null))
                .get(0);
    }

    @Test
    void theBacklogIsCopiedEvenlyAndTheLeaderSaysHowFarItIs() {
        fill(cluster.id());
        cluster.move(RATE, A, B, D);
        cluster.runFor(100);

        for (int step = 0; step < 20; step++) {
            long before = cluster.log(D).endOffset();
            cluster.runFor(200);
            assertThat(cluster.log(D).endOffset() - before).isBetween(1L, 3L);
        }

        ReplicaStatus.Follower follower = status().followers().get(2);
        assertThat(status().sizeBytes()).isEqualTo(100_000);
        assertThat(follower.lagBytes()).isCloseTo(59_000, withinPercentage(5));
        assertThat(follower.copyBytesPerSecond()).isCloseTo(RATE, withinPercentage(10));
        assertThat(follower.outOfSyncReason()).isEqualTo(OutOfSyncReason.MOVING_IN);
    }

    @Test
    void aPartitionThatIsWrittenFasterThanTheLimitFinishesJustAsSoon() {
        fill(cluster.id());
        cluster.move(RATE, A, B, D);

        long millis = cluster.millisFor(() -> {
            for (int write = 0; cluster.partition().move() != null && write < 1_000; write++) {
                Receipt<Appended> receipt = cluster.send(cluster.plain(ALL, VALUE));
                cluster.runFor(20);
                assertThat(cluster.awaitAnswer(receipt).succeeded()).isTrue();
            }
        });

        assertThat(millis).isCloseTo(10_000, withinPercentage(10));
        assertThat(cluster.log(D).endOffset()).isGreaterThan(400);
    }

    @Test
    void aBrokerReceivesNoMoreFromTwoLeadersThanFromOne() {
        List<PartitionId> ids = partitionsOn(A, B);
        start(ids, List.of(D, D));
        assertThat(millisUntilLeft(ids, 0)).isCloseTo(20_000, withinPercentage(5));
    }

    @Test
    void aBrokerSendsNoMoreToTwoBrokersThanToOne() {
        List<PartitionId> ids = partitionsOn(A, A);
        start(ids, List.of(C, D));
        assertThat(millisUntilLeft(ids, 0)).isCloseTo(20_000, withinPercentage(5));
    }

    @Test
    void partitionsOnTheSameWayFinishOneAfterAnother() {
        List<PartitionId> ids = partitionsOn(A, A, A);
        start(ids, Collections.nCopies(3, D));
        for (int left = 2; left >= 0; left--) {
            assertThat(millisUntilLeft(ids, left)).isCloseTo(10_000, withinPercentage(5));
        }
    }

    @Test
    void aNewLimitTakesEffectAtOnce() {
        fill(cluster.id());
        cluster.move(1L, A, B, D);
        cluster.runFor(5_000);

        cluster.command(new Command.LimitMoves(cluster.parts().scheduler.nextId(), null, Long.MAX_VALUE));

        assertThat(cluster.millisFor(() -> cluster.awaitMoved(A, B, D))).isLessThan(1_000);
    }

    @Test
    void aBrokersThrottleTakesThePlaceOfTheDefault() {
        fill(cluster.id());
        SettingEdit edit = new SettingEdit(Throttle.RECEIVE_SETTING, SettingEdit.Operation.SET, "" + RATE);
        cluster.command(new Command.ThrottleBroker(cluster.parts().scheduler.nextId(), D, List.of(edit), false));

        cluster.move(null, A, B, D);

        assertThat(cluster.millisFor(() -> cluster.awaitMoved(A, B, D))).isCloseTo(10_000, withinPercentage(5));
    }

    @Test
    void anOldReplicaRecoversAtFullSpeedDuringAMove() {
        cluster.crash(C);
        fill(cluster.id());
        cluster.move(1L, A, C, D);

        cluster.start(C);

        assertThat(cluster.millisFor(() -> cluster.awaitIsr(A, B, C))).isLessThan(1_000);
    }
}
