package io.highwater.controller.elections;

import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.controller.Fixtures;
import io.highwater.controller.rules.Story;
import io.highwater.metadata.Broker;
import io.highwater.metadata.ChangeReason;
import io.highwater.metadata.Partition;
import io.highwater.metadata.PartitionId;
import io.highwater.metadata.command.Command;
import io.highwater.metadata.command.Command.Heartbeat.Intent;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ElectionTest {
    private static final int NOBODY = Partition.NO_LEADER;

    private final Story story = Story.withBrokers(3);

    @BeforeEach
    void createTopic() {
        story.create("t", 1, 2, 3);
    }

    private void assertState(int leader, List<Integer> isr, List<Integer> elr) {
        assertThat(story.partition("t"))
                .extracting(Partition::leader, Partition::isr, Partition::elr)
                .containsExactly(leader, isr, elr);
    }

    @Test
    void anIsrMemberTakesOverNeverOneThatFellBehind() {
        story.changeIsr("t", 1, 3);
        story.kill(1);
        assertState(3, List.of(3), List.of(1));
        assertThat(story.partition("t").leaderEpoch()).isEqualTo(1);
    }

    @Test
    void losingAFollowerKeepsTheLeaderEpoch() {
        story.kill(3);
        assertState(1, List.of(1, 2), List.of());
        assertThat(story.partition("t"))
                .extracting(Partition::leaderEpoch, Partition::partitionEpoch)
                .containsExactly(0, 1);
        assertThat(story.partition("t").lastChange().reason()).isEqualTo(ChangeReason.BROKER_DOWN);
    }

    @Test
    void aPartitionStaysOfflineUntilAReplicaWithEveryCommittedRecordReturns() {
        story.changeIsr("t", 1, 2);
        story.kill(2);
        story.kill(1);
        assertState(NOBODY, List.of(), List.of(1, 2));

        story.restart(2);
        story.offer(2, "t", 0, 10, false);
        story.pass(Story.COMPARISON_MILLIS + 250);
        assertState(2, List.of(2), List.of(1));
        story.changeIsr("t", 2, 3);
        assertState(2, List.of(2, 3), List.of());
    }

    @Test
    void aLiveElrMemberTakesOverFromTheLastIsrMember() {
        story.changeIsr("t", 1, 3);
        story.changeIsr("t", 1);
        story.kill(1);
        story.offer(3, "t", 0, 10, true);
        assertState(3, List.of(3), List.of(1));
    }

    @Test
    void brokersThatDieTogetherAllStayEligible() {
        story.kill(1, 2, 3);
        assertState(NOBODY, List.of(), List.of(1, 2, 3));
    }

    @Test
    void aWipedBrokerIsNotElected() {
        story.kill(1, 2, 3);
        story.start(1, null);
        story.offer(1, "t", -1, 0, false);
        story.pass(Story.COMPARISON_MILLIS + 250);
        assertState(NOBODY, List.of(), List.of(2, 3));
    }

    @Test
    void aReplicaThatRegistersAsDamagedIsNotElectedButItsIntactOnesAre() {
        story.create("intact", 1, 2, 3);
        story.kill(1, 2, 3);
        Broker old = story.broker(1);
        story.send(new Command.RegisterBroker(
                Fixtures.CLUSTER_ID,
                null,
                1,
                UUID.randomUUID(),
                old.directoryId(),
                old.addresses(),
                null,
                1,
                List.of(story.partitionId("t"), new PartitionId(UUID.randomUUID(), 0)),
                old.epoch()));
        story.serve(1);
        assertState(NOBODY, List.of(), List.of(2, 3));
        story.offer(1, "intact", 0, 10, false);
        story.pass(Story.COMPARISON_MILLIS + 250);
        assertThat(story.partition("intact").leader()).isEqualTo(1);
    }

    @Test
    void damageAlwaysRaisesTheLeaderEpochAndTheLastReplicaGoesOffline() {
        story.changeIsr("t", 1, 2);
        reportDamage(3);
        assertThat(story.partition("t").leaderEpoch()).isEqualTo(1);
        reportDamage(1);
        assertState(2, List.of(2), List.of());
        reportDamage(2);
        assertState(NOBODY, List.of(), List.of());
    }

    @Test
    void aStoppingBrokerIsElectedOnlyAsTheLastResort() {
        story.heartbeat(2, Intent.DRAIN);
        story.kill(1);
        assertThat(story.partition("t").leader()).isEqualTo(3);
        story.kill(3);
        assertThat(story.partition("t").leader()).isEqualTo(2);
    }

    @Test
    void onlyATopicThatAllowsItGetsAnUncleanLeader() {
        story.send(Fixtures.assigned(
                "risky", List.of(List.of(1, 2, 3)), Map.of("unclean.leader.election.enable", "true")));
        story.changeIsr("risky", 1, 2);
        story.changeIsr("t", 1, 2);
        story.kill(1, 2);
        story.pass(Story.COMPARISON_MILLIS - 250);
        assertThat(story.partition("risky").offline()).isTrue();
        story.pass(750);

        assertThat(story.partition("t").offline()).isTrue();
        Partition risky = story.partition("risky");
        assertThat(risky)
                .extracting(Partition::leader, Partition::isr, Partition::elr)
                .containsExactly(3, List.of(3), List.of());
        assertThat(risky.lastChange().reason()).isEqualTo(ChangeReason.UNCLEAN_ELECTION);
    }

    private void reportDamage(int id) {
        story.send(new Command.ReportDamage(id, story.broker(id).epoch(), List.of(story.partitionId("t"))));
    }
}
