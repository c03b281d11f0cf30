package io.highwater.controller.reassignment;

import io.highwater.controller.elections.Election;
import io.highwater.metadata.Broker;
import io.highwater.metadata.Change;
import io.highwater.metadata.ChangeReason;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.Move;
import io.highwater.metadata.Partition;
import io.highwater.metadata.Topic;
import io.highwater.metadata.settings.TopicSettings;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The move rule: add, wait for catch-up, then remove. A cancellation is a move whose target is the original. */
final class MoveRule {
    private final ClusterImage image;
    private final Topic topic;
    private final Partition partition;
    private final Move move;

    MoveRule(ClusterImage image, Topic topic, Partition partition, Move move) {
        this.image = image;
        this.topic = topic;
        this.partition = partition;
        this.move = move;
    }

    /** The brokers of the target that have no replica yet. */
    List<Integer> missing() {
        return move.target().stream()
                .filter(id -> !partition.replicas().contains(id))
                .toList();
    }

    /** Gives the missing brokers their replicas. They come last, so an election prefers those that hold the data. */
    Change.PartitionChanged start() {
        List<Integer> replicas =
                Stream.concat(partition.replicas().stream(), missing().stream()).toList();
        return change(Election.withReplicas(partition, replicas, partition.minIsr()), ChangeReason.MOVE_STARTED);
    }

    /** The next step but {@link #start}, or null if the move has to wait. */
    Change.@Nullable PartitionChanged step() {
        boolean present = partition.replicas().containsAll(move.target());
        boolean onlyOrderDiffers =
                present && partition.removing().isEmpty() && move.adding().isEmpty();
        if (onlyOrderDiffers) {
            return finish();
        }
        if (present && targetCanStandAlone()) {
            return move.target().contains(partition.leader()) ? finish() : askForHandover();
        }
        return dropUnwanted();
    }

    /**
     * Whether every new replica has caught up, and the removal leaves min ISR and costs no copy that the target has
     * room for. A broker that is stopping does not count: it is about to leave the ISR.
     */
    private boolean targetCanStandAlone() {
        if (!partition.isr().containsAll(move.adding())) {
            return false;
        }
        int copiesBefore =
                Math.min(inSync(move.original()).size(), move.target().size());
        return inSync(move.target()).size() >= Math.max(targetMinIsr(), copiesBefore);
    }

    private Change.PartitionChanged finish() {
        Partition next = Election.withoutWish(Election.withReplicas(partition, move.target(), targetMinIsr()));
        return change(
                next.withMove(null),
                move.target().equals(move.original()) ? ChangeReason.MOVE_CANCELLED : ChangeReason.MOVE_FINISHED);
    }

    /** The controller cannot tell when a successor holds every acks=1 record, so it never deposes the leader itself. */
    private Change.@Nullable PartitionChanged askForHandover() {
        List<Integer> successors = inSync(move.target());
        return successors.contains(partition.preferredLeader()) && partition.wantedLeader() != null
                ? null
                : change(Election.wanting(partition, successors.get(0)), ChangeReason.MOVE_HANDOVER);
    }

    /**
     * Removes what an earlier target added, unless it may be elected. Without a leader nothing goes: a part of the log
     * may then be all that is left of it.
     */
    private Change.@Nullable PartitionChanged dropUnwanted() {
        List<Integer> kept = partition.replicas().stream()
                .filter(id -> !partition.movingIn(id)
                        || move.target().contains(id)
                        || partition.elr().contains(id))
                .toList();
        return partition.offline() || kept.size() == partition.replicas().size()
                ? null
                : change(
                        Election.withReplicas(partition, kept, partition.minIsr()), ChangeReason.MOVE_REPLICAS_DROPPED);
    }

    private int targetMinIsr() {
        return TopicSettings.minIsr(topic, move.target().size());
    }

    private List<Integer> inSync(List<Integer> brokers) {
        return brokers.stream()
                .filter(id -> partition.isr().contains(id) && active(image, id))
                .toList();
    }

    static boolean active(ClusterImage image, int brokerId) {
        Broker broker = image.broker(brokerId);
        return broker != null && broker.active();
    }

    private Change.PartitionChanged change(Partition next, ChangeReason reason) {
        return new Change.PartitionChanged(topic.id(), next, reason);
    }
}
