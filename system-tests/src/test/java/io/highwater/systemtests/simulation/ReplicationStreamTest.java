package io.highwater.systemtests.simulation;

import static io.highwater.broker.replication.Acks.ALL;
import static io.highwater.broker.replication.Acks.LEADER;
import static io.highwater.systemtests.simulation.Story.A;
import static io.highwater.systemtests.simulation.Story.B;
import static io.highwater.systemtests.simulation.Story.C;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.broker.replication.Link;
import io.highwater.broker.replication.ToFollower;
import io.highwater.broker.replication.ToLeader;
import io.highwater.storage.Appended;
import io.highwater.storage.EpochEnd;
import io.highwater.storage.PartitionLog;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What counts on a replication stream, and what is dropped. In some of these the test speaks for follower C. */
class ReplicationStreamTest {
    @RegisterExtension
    final Story cluster = new Story();

    private final List<ToFollower> toC = new ArrayList<>();

    @Test
    void theOffsetOfASubscriptionIsNoAcknowledgement() {
        var x = uncommittedWrite();
        Link.Receiver<ToLeader> leader = connectAsC();
        leader.received(subscribe(100, 0, 1, 0));
        cluster.runFor(50);
        assertThat(x.answered()).isFalse();

        leader.received(new ToLeader.Synced(100, 1, 0));
        assertThat(x.succeeded()).isTrue();
    }

    @Test
    void anAcknowledgementForAnEarlierSubscriptionIsDropped() {
        var x = uncommittedWrite();
        Link.Receiver<ToLeader> leader = connectAsC();
        leader.received(subscribe(100, 0, 1, 0));
        leader.received(subscribe(101, 0, 0, PartitionLog.NO_EPOCH));
        leader.received(new ToLeader.Synced(100, 1, 0));
        cluster.runFor(50);
        assertThat(x.answered()).isFalse();
    }

    @Test
    void aFollowerInAnotherLeaderEpochIsNeitherServedNorCounted() {
        cluster.cut(B, C);
        cluster.crash(A);
        cluster.awaitLeader(B);
        var x = cluster.send(cluster.plain(ALL, "x"));
        Link.Receiver<ToLeader> leader = connectAsC();
        leader.received(subscribe(100, 0, 1, 0));
        leader.received(new ToLeader.Synced(100, 1, 0));
        cluster.runFor(50);
        assertThat(toC).isEmpty();
        assertThat(x.answered()).isFalse();
    }

    @Test
    void aFollowerWhoseLogDiffersIsToldWhereAndGetsNoWatermark() {
        var x = uncommittedWrite();
        Link.Receiver<ToLeader> leader = connectAsC();
        leader.received(subscribe(100, 0, 5, 0));
        leader.received(new ToLeader.Synced(100, 5, 0));
        cluster.runFor(50);
        assertThat(toC).containsExactly(new ToFollower.Diverged(100, new EpochEnd(0, 1)));
        assertThat(x.answered()).isFalse();
    }

    @Test
    void theLaterLogStartOfAReplicaOutsideTheIsrIsNotBelieved() {
        cluster.cut(A, C);
        cluster.produce(ALL, "a", "b");
        long brokerEpoch = cluster.parts().image().broker(C).epoch();
        Link.Receiver<ToLeader> leader = connectAsC();
        leader.received(new ToLeader.Subscribe(100, cluster.id(), 0, brokerEpoch, 1, 2, 0, 0));
        leader.received(new ToLeader.Synced(100, 2, 1));
        cluster.runFor(100);
        assertThat(toC).containsExactly(new ToFollower.Reset(100, 0, PartitionLog.NO_EPOCH, 0));
        assertThat(cluster.consume()).containsExactly("a", "b");
    }

    @Test
    void aFollowerThatClaimsMoreThanItWasSentIsDroppedAndTheLeaderGoesOn() {
        var x = uncommittedWrite();
        Link.Receiver<ToLeader> leader = connectAsC();
        leader.received(subscribe(100, 0, 0, PartitionLog.NO_EPOCH));
        leader.received(new ToLeader.Synced(100, 1, 0));
        assertThat(x.answered()).isFalse();

        assertThat(cluster.awaitAnswer(x).succeeded()).isTrue();
        assertThat(cluster.partition().osr()).containsExactly(C);
    }

    @Test
    void aFollowerThatClaimsAStartBeyondTheLogDeletesNothing() {
        var x = uncommittedWrite();
        Link.Receiver<ToLeader> leader = connectAsC();
        leader.received(subscribe(100, 0, 1, 0));
        leader.received(new ToLeader.Synced(100, 1, 1_000));

        cluster.awaitAnswer(x);
        cluster.runFor(500);
        assertThat(cluster.consume()).contains("x");
    }

    @Test
    void batchesFlowOnlyOnCreditAndCreditAcknowledgesNothing() {
        var x = uncommittedWrite();
        Link.Receiver<ToLeader> leader = connectAsC();
        leader.received(subscribe(100, 0, 0, PartitionLog.NO_EPOCH));
        cluster.runFor(50);
        assertThat(toC).noneMatch(ToFollower.Data.class::isInstance);

        leader.received(new ToLeader.Credit(1_000));
        cluster.runFor(50);
        assertThat(toC).anyMatch(ToFollower.Data.class::isInstance);
        assertThat(x.answered()).isFalse();
    }

    @Test
    void aFollowerRefusesACorruptBatchAndAsksAgain() {
        tamperOnce(batches -> {
            int last = batches.bytes().limit() - 1;
            batches.bytes().put(last, (byte) ~batches.bytes().get(last));
            return batches;
        });
        cluster.produce(ALL, "a");
        assertThat(cluster.stored(C)).containsExactly("a");
    }

    @Test
    void aFollowerRefusesABatchFromALaterEpochThanItAskedIn() {
        int leaderEpochPosition = 12;
        tamperOnce(batches -> new CopiedBatches(batches.bytes().putInt(leaderEpochPosition, 1), batches.endOffset()));
        cluster.produce(ALL, "a");
        assertThat(cluster.log(C).epochAt(0)).isZero();
    }

    @Test
    void aFollowerRefusesBatchesThatFollowAGap() {
        tamperOnce(batches -> batches.upTo(0));
        cluster.produce(LEADER, "a");
        cluster.produce(ALL, "b");
        assertThat(cluster.stored(C)).containsExactly("a", "b");
        assertThat(cluster.partition().isr()).contains(C);
    }

    @Test
    void aReplicaThatIsCatchingUpSlowlyDelaysNoCommit() {
        cluster.crash(C);
        cluster.produce(ALL, Collections.nCopies(100, "x".repeat(4_000)).toArray(String[]::new));
        cluster.broker(C).slowDisk.begin();
        cluster.start(C);
        cluster.await(() -> cluster.log(C).endOffset() > 0);

        assertThat(cluster.millisFor(() -> cluster.produce(ALL, "live"))).isLessThan(20);
        assertThat(cluster.partition().osr()).containsExactly(C);
        cluster.awaitIsr(A, B, C);
    }

    private Receipt<Appended> uncommittedWrite() {
        cluster.cut(A, C);
        return cluster.send(cluster.plain(ALL, "x"));
    }

    private Link.Receiver<ToLeader> connectAsC() {
        return cluster.broker(cluster.partition().leader())
                .process()
                .shardOf(cluster.id())
                .accept(C, toC::add);
    }

    private ToLeader.Subscribe subscribe(long subscription, int leaderEpoch, long endOffset, int lastEpoch) {
        long brokerEpoch = cluster.parts().image().broker(C).epoch();
        return new ToLeader.Subscribe(subscription, cluster.id(), leaderEpoch, brokerEpoch, 0, endOffset, lastEpoch, 0);
    }

    private void tamperOnce(UnaryOperator<CopiedBatches> tampering) {
        cluster.parts().network.tamper(C, batches -> {
            cluster.parts().network.tamper(C, UnaryOperator.identity());
            return tampering.apply(batches);
        });
    }
}
