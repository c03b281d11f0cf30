package io.highwater.admin.moves;

import static io.highwater.admin.Scene.partition;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.admin.Scene;
import io.highwater.admin.moves.MoveView.State;
import io.highwater.metadata.Broker;
import io.highwater.metadata.Change;
import io.highwater.metadata.Move;
import io.highwater.metadata.Throttle;
import io.highwater.metadata.status.OutOfSyncReason;
import io.highwater.metadata.status.ReplicaStatus.Follower;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Three partitions of 1,000 bytes move to broker 4, at up to 100 bytes/s. One is done, one copies and one waits. */
class TallyTest {
    private final Scene scene = new Scene()
            .topic(
                    "copying",
                    partition(List.of(1, 4), List.of(1), 1).withMove(from(1)),
                    new Follower(4, 5L, 0L, 400L, 50L, OutOfSyncReason.MOVING_IN))
            .topic("waiting", partition(List.of(2), List.of(2), 1).withMove(from(2)));

    @Test
    void progressIncludesWhatHasFinishedAndTheEstimateFollowsTheBusiestBroker() {
        Tally tally = tally();

        assertThat(tally.progress(true)).isEqualTo(new Tally.MoveProgress(2, 0, 0, 3_000L, 1_600L, 50, 28L, 100L));
        assertThat(tally.progress(false).bytesCopied()).isEqualTo(600);
        assertThat(tally.views()).extracting(MoveView::state).containsExactly(State.COPYING, State.WAITING);
        assertThat(tally.views()).extracting(MoveView::estimatedSeconds).containsExactly(8L, null);
    }

    @Test
    void aLimitThatKafkasToolsSetCounts() {
        scene.change(new Change.ThrottleChanged(4, new Throttle(null, 10L)));

        assertThat(tally().progress(true).estimatedSeconds()).isEqualTo(140);
        assertThat(tally().progress(true).limitBytesPerSecond()).isEqualTo(10);
        assertThat(tally().views().get(0).estimatedSeconds()).isEqualTo(40);
    }

    @Test
    void aSilentLeaderLeavesItsOwnBytesAndTheSumsUnknown() {
        scene.silent(2);

        assertThat(tally().progress(true)).isEqualTo(new Tally.MoveProgress(2, 0, 1, null, null, 50, null, 100L));
        assertThat(tally().views()).extracting(MoveView::bytesCopied).containsExactly(600L, null);
        assertThat(tally().views().get(1).state()).isEqualTo(State.UNKNOWN);
    }

    @Test
    void aTargetThatIsDownStallsItsMovesAndLeavesNoEstimate() {
        scene.broker(4, Broker.State.FENCED);

        assertThat(tally().views()).allSatisfy(move -> assertThat(move.reason()).contains("Broker 4 is down"));
        assertThat(tally().progress(true).stalled()).isEqualTo(2);
        assertThat(tally().progress(true).estimatedSeconds()).isNull();
    }

    private Tally tally() {
        return new Tally(scene.image(), Moving.in(scene.image(), null, null), scene.survey());
    }

    private static Move from(int broker) {
        return new Move(List.of(broker), List.of(4), Scene.BATCH, 100L);
    }
}
