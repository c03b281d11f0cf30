package io.highwater.admin.moves;

import io.highwater.admin.moves.MoveView.State;
import io.highwater.metadata.Broker;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.Move;
import io.highwater.metadata.Partition;
import io.highwater.metadata.status.OutOfSyncReason;
import io.highwater.metadata.status.ReplicaStatus;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How a move stands, and what it waits for. */
record Standing(State state, @Nullable String reason) {
    private static final Set<OutOfSyncReason> ON_ITS_WAY =
            EnumSet.of(OutOfSyncReason.MOVING_IN, OutOfSyncReason.CATCHING_UP, OutOfSyncReason.ON_PROBATION);

    /** @param leader null if it did not answer */
    static Standing of(ClusterImage image, Moving moving, @Nullable ReplicaStatus leader) {
        Partition partition = moving.partition();
        if (partition.offline()) {
            return new Standing(
                    State.STALLED,
                    "The partition has no leader to copy from. Start one of the brokers "
                            + (partition.elr().isEmpty() ? moving.move().original() : partition.elr())
                            + ", or accept the loss of its records with an unclean election.");
        }
        Move.Stage stage = Objects.requireNonNull(partition.moveStage());
        boolean copied = stage == Move.Stage.FINISHING || stage == Move.Stage.CANCELLING;
        // With nothing left to copy, a move can still wait for a replica that it keeps.
        List<Integer> awaited =
                PlanView.without(copied ? moving.move().target() : moving.move().adding(), partition.isr());
        Optional<String> obstacle = awaited.stream()
                .flatMap(id -> obstacle(image.registered(id), leader).stream())
                .findFirst();
        if (obstacle.isPresent()) {
            return new Standing(State.STALLED, obstacle.get());
        }
        if (leader == null) {
            return new Standing(State.UNKNOWN, "Its leader, broker " + partition.leader() + ", did not answer.");
        }
        String last = awaited.isEmpty()
                ? "Broker " + partition.leader() + " is handing over its leadership."
                : "It waits for the brokers " + awaited + " to be in sync.";
        return switch (stage) {
            case WAITING -> new Standing(State.WAITING, "The brokers " + awaited + " are busy with other moves.");
            case COPYING -> new Standing(State.COPYING, null);
            case FINISHING -> new Standing(State.FINISHING, last);
            case CANCELLING -> new Standing(State.CANCELLING, last);
        };
    }

    private static Optional<String> obstacle(Broker broker, @Nullable ReplicaStatus leader) {
        if (!broker.active()) {
            return Optional.of("Broker " + broker.id() + " is " + (broker.live() ? "stopping" : "down")
                    + ". Start it again, or drain it.");
        }
        return Optional.ofNullable(leader)
                .flatMap(status -> status.follower(broker.id()))
                .map(ReplicaStatus.Follower::outOfSyncReason)
                .filter(reason -> !ON_ITS_WAY.contains(reason))
                .map(reason -> "Broker " + broker.id() + " does not copy from the leader: "
                        + reason.name().toLowerCase(Locale.ROOT).replace('_', ' ') + ".");
    }
}
