package io.highwater.admin.maintenance;

import static io.highwater.admin.Scene.partition;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.admin.Scene;
import io.highwater.admin.maintenance.RestartSafety.Effect;
import io.highwater.metadata.Broker;
import io.highwater.metadata.Move;
import io.highwater.metadata.status.ReplicaStatus;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RestartRuleTest {
    private static final List<Integer> ALL = List.of(1, 2, 3);

    private final Scene scene = new Scene();

    @Test
    void anyOneOfThreeReplicasInSyncMayStop() {
        scene.topic("orders", partition(ALL, ALL, 2));

        assertThat(IntStream.rangeClosed(1, 4)).allMatch(id -> verdict(id).safe());
    }

    @Test
    void withOneOutOfSyncOnlyThatOneMayStop() {
        scene.topic("orders", partition(ALL, List.of(1, 2), 2));

        assertBlocked(1, Effect.UNDER_MIN_ISR, "only [2] in sync", "brokers [3]");
        assertThat(verdict(3).safe()).isTrue();
    }

    @Test
    void aBrokerThatIsStoppingCountsAsGone() {
        scene.topic("orders", partition(ALL, ALL, 2)).broker(3, Broker.State.STOPPING);

        assertBlocked(1, Effect.UNDER_MIN_ISR, "brokers [3]");
        assertThat(verdict(3).safe()).isTrue();
    }

    @Test
    void aReplicaThatDoesNotAnswerIsNotCountedOnButMayItselfBeRestarted() {
        scene.topic("orders", partition(ALL, ALL, 2)).silent(1);

        assertBlocked(2, Effect.UNKNOWN, "brokers [1]");
        assertThat(verdict(1).safe()).isTrue();
    }

    @Test
    void aBrokerThatAnswersBeforeItServesIsNotCountedOn() {
        scene.topic("orders", partition(ALL, ALL, 2)).restarting(1);

        assertBlocked(2, Effect.UNKNOWN, "brokers [1]");
    }

    @Test
    void aFollowerThatIsAboutToLeaveTheIsrIsNotCountedOn() {
        scene.topic("orders", partition(ALL, ALL, 2), new ReplicaStatus.Follower(3, 2L, 4_000L, 700L, null, null));

        assertBlocked(2, Effect.UNKNOWN, "brokers [3]");
    }

    @Test
    void replicasThatAMoveIsAboutToRemoveAreNotCountedOn() {
        scene.topic("orders", partition(ALL, ALL, 2).withMove(new Move(ALL, List.of(2), Scene.BATCH, null)));

        assertBlocked(2, Effect.OFFLINE, "Once its move to [2]");
        assertThat(verdict(3).safe()).isTrue();
    }

    @Test
    void aReplicaThatDoesNotAnswerIsNotCountedOnAfterAMoveEither() {
        List<Integer> both = List.of(1, 2, 3, 4);
        scene.topic("orders", partition(both, both, 2).withMove(new Move(ALL, List.of(4, 2, 3), Scene.BATCH, null)));
        assertThat(verdict(2).safe()).isTrue();

        scene.silent(3);

        assertBlocked(2, Effect.UNKNOWN, "brokers [3]");
    }

    @Test
    void replicasThatAreStillCopyingAreNotCountedOn() {
        scene.topic("orders", partition(ALL, List.of(1), 1).withMove(new Move(List.of(1), ALL, Scene.BATCH, null)));

        assertBlocked(1, Effect.OFFLINE, "brokers [2, 3]");
        assertThat(verdict(2).safe()).isTrue();
    }

    @Test
    void manyBlockersAreCountedAndTheGravestNamed() {
        IntStream.range(0, 150).forEach(number -> scene.topic("strict-" + number, partition(ALL, ALL, 3)));
        scene.topic("__consumer_offsets", partition(ALL, ALL, 3));
        scene.topic("the-only-copy", partition(List.of(1), List.of(1), 1));

        RestartSafety verdict = verdict(1);

        assertThat(verdict.blockerCount()).isEqualTo(152);
        assertThat(verdict.blockers()).hasSize(100);
        assertThat(verdict.blockers().get(0).topic()).isEqualTo("the-only-copy");
        assertThat(verdict.blockers().get(1).topic()).isEqualTo("strict-0");
        assertThat(verdict.blockers().get(1).detail()).contains("lower its min.insync.replicas");
    }

    private RestartSafety verdict(int broker) {
        return new RestartRule(scene.image(), scene.survey(), broker).verdict();
    }

    private void assertBlocked(int broker, Effect effect, String... words) {
        assertThat(verdict(broker).safe()).isFalse();
        assertThat(verdict(broker).blockers()).singleElement().satisfies(blocker -> {
            assertThat(blocker.effect()).isEqualTo(effect);
            assertThat(blocker.detail()).contains(words);
        });
    }
}
