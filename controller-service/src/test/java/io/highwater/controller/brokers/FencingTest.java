package io.highwater.controller.brokers;

import static io.highwater.controller.rules.Story.GRACE_MILLIS;
import static io.highwater.controller.rules.Story.TIMEOUT_MILLIS;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.controller.rules.Story;
import io.highwater.metadata.Broker;
import io.highwater.metadata.Partition;
import io.highwater.metadata.command.Command;
import io.highwater.metadata.command.Command.Heartbeat.Intent;
import java.util.List;
import org.junit.jupiter.api.Test;

class FencingTest {
    private final Story story = Story.withBrokers(3);

    private List<Integer> live() {
        return story.image().brokers().values().stream()
                .filter(Broker::live)
                .map(Broker::id)
                .toList();
    }

    @Test
    void aSilentBrokerIsFencedAndReturnsOnceItHasSeenThat() {
        long versionBefore = story.image().version();
        story.freeze(2);
        story.pass(TIMEOUT_MILLIS);
        assertThat(live()).containsExactly(1, 2, 3);
        story.pass(50);
        assertThat(live()).containsExactly(1, 3);

        story.send(new Command.Heartbeat(2, story.broker(2).epoch(), versionBefore, Intent.SERVE));
        assertThat(live()).containsExactly(1, 3);
        story.serve(2);
        assertThat(live()).containsExactly(1, 2, 3);
    }

    @Test
    void aRefusedProbeFencesAtOnceButOnlyTheEpochThatWasProbed() {
        long oldEpoch = story.broker(2).epoch();
        story.kill(2);
        assertThat(live()).containsExactly(1, 3);
        story.restart(2);
        story.probeRefused(2, oldEpoch);
        assertThat(live()).containsExactly(1, 2, 3);
    }

    @Test
    void aPausedControllerGrantsAFreshTimeout() {
        story.freeze(2);
        story.pauseController(60_000);
        story.pass(TIMEOUT_MILLIS);
        assertThat(live()).containsExactly(1, 2, 3);
        story.pass(50);
        assertThat(live()).containsExactly(1, 3);
    }

    @Test
    void aNewControllerWaitsLongerOnlyForBrokersThatHaveNotFoundItYet() {
        story.freeze(3);
        story.replaceController();
        story.pass(GRACE_MILLIS);
        assertThat(live()).containsExactly(1, 2, 3);
        story.pass(50);
        assertThat(live()).containsExactly(1, 2);

        story.serve(3);
        story.replaceController();
        story.pass(100);
        story.freeze(3);
        story.pass(TIMEOUT_MILLIS + 50);
        assertThat(live()).containsExactly(1, 2);
    }

    @Test
    void aControllerThatHearsNobodyDoubtsItselfAndLetsThemReturnOneByOne() {
        story.freeze(1, 2, 3);
        story.pass(2 * TIMEOUT_MILLIS);
        story.serve(1);
        story.serve(2);
        story.pass(500);
        assertThat(live()).containsExactly(1, 2, 3);
    }

    @Test
    void brokersThatStaySilentTogetherAreFencedInTheEnd() {
        story.create("t", 1, 2, 3);
        story.freeze(1);
        story.pass(200);
        story.freeze(2);
        story.pass(3 * TIMEOUT_MILLIS);
        assertThat(live()).containsExactly(3);
        assertThat(story.partition("t").elr()).containsExactly(1, 2);
    }

    @Test
    void aStoppingBrokerKeepsItsRolesUntilItStopsAndLateHeartbeatsDoNotReviveIt() {
        story.create("orders", 1, 2, 3);
        Partition before = story.partition("orders");
        story.heartbeat(1, Intent.DRAIN);
        story.heartbeat(1, Intent.SERVE);
        assertThat(story.broker(1).state()).isEqualTo(Broker.State.STOPPING);
        assertThat(story.partition("orders")).isEqualTo(before);

        story.heartbeat(1, Intent.STOP);
        story.heartbeat(1, Intent.SERVE);
        assertThat(live()).containsExactly(2, 3);
        assertThat(story.partition("orders").leader()).isEqualTo(2);

        story.restart(1);
        assertThat(live()).containsExactly(1, 2, 3);
    }
}
