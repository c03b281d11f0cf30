package io.highwater.controller.elections;

import static io.highwater.controller.rules.Story.COMPARISON_MILLIS;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.controller.rules.Story;
import io.highwater.metadata.Partition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LogComparisonTest {
    private final Story story = Story.withBrokers(4);

    @BeforeEach
    void loseTheWholeIsrAtOnce() {
        story.create("t", 1, 2, 3, 4);
        story.changeIsr("t", 1, 2, 3);
        story.kill(1, 2, 3);
    }

    private void returnWith(int id, int lastEpoch, long endOffset) {
        story.restart(id);
        story.offer(id, "t", lastEpoch, endOffset, false);
    }

    private int leader() {
        return story.partition("t").leader();
    }

    @Test
    void anOldLeaderThatLostItsTailDoesNotWinByComingFirst() {
        returnWith(1, 0, 5);
        returnWith(2, 0, 10);
        assertThat(leader()).isEqualTo(Partition.NO_LEADER);
        returnWith(3, 0, 10);
        assertThat(leader()).isEqualTo(2);
    }

    @Test
    void aHigherEpochBeatsALongerLogAndOutsidersAreIgnored() {
        story.offer(4, "t", 9, 999, true);
        returnWith(1, 0, 50);
        returnWith(2, 0, 60);
        returnWith(3, 1, 20);
        assertThat(leader()).isEqualTo(3);
    }

    @Test
    void theBestPresentWinsOnceTheWaitFromTheFirstOfferIsOver() {
        story.pass(2 * COMPARISON_MILLIS);
        returnWith(1, 0, 5);
        story.pass(COMPARISON_MILLIS - 50);
        returnWith(3, 0, 10);
        assertThat(leader()).isEqualTo(Partition.NO_LEADER);
        story.pass(300);
        assertThat(leader()).isEqualTo(3);
    }

    @Test
    void aProcessThatNeverRestartedLeadsAtOnce() {
        story.serve(2);
        story.offer(2, "t", 0, 10, true);
        assertThat(leader()).isEqualTo(2);
    }

    @Test
    void anOfferDoesNotOutliveItsProcess() {
        returnWith(1, 0, 99);
        story.kill(1);
        story.restart(1);
        returnWith(2, 0, 10);
        returnWith(3, 0, 10);
        assertThat(leader()).isEqualTo(Partition.NO_LEADER);
        story.offer(1, "t", 0, 5, false);
        assertThat(leader()).isEqualTo(2);
    }
}
