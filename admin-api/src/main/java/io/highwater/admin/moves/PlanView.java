package io.highwater.admin.moves;

import io.highwater.kit.isr.Survey;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.Move;
import io.highwater.metadata.Partition;
import io.highwater.metadata.command.MoveOrder;
import io.highwater.metadata.status.ReplicaStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;

/**
 * The moves that a request has started, or would start.
 *
 * @param postponed partitions that the plan leaves for another call, because too many would be on the move
 * @param bytes what has to be copied; null if a leader did not say
 * @param items the first of the moves
 */
public record PlanView(
        boolean dryRun,
        int partitions,
        int postponed,
        int newReplicas,
        @Nullable Long bytes,
        long bytesPerSecond,
        @Nullable Long estimatedSeconds,
        List<PlannedMove> items) {
    private static final int MAX_ITEMS = 1_000;

    public record PlannedMove(
            String topic,
            int partition,
            List<Integer> from,
            List<Integer> to,
            List<Integer> adding,
            List<Integer> removing,
            @Nullable Long bytes) {}

    static PlanView of(ClusterImage image, List<MoveOrder> orders, int postponed, Survey survey, MoveOptions options) {
        long limit = Objects.requireNonNullElse(options.bytesPerSecond(), Move.DEFAULT_BYTES_PER_SECOND);
        Transfers transfers = new Transfers(image);
        Move.Batch batch = new Move.Batch(new UUID(0, 0), 0, orders.size(), null);
        List<PlannedMove> moves = new ArrayList<>();
        for (MoveOrder order : orders) {
            Partition partition = Objects.requireNonNull(image.partition(order.partition()));
            Move running = partition.move();
            List<Integer> from = running == null ? partition.replicas() : running.original();
            Move move = new Move(from, order.target(), batch, options.bytesPerSecond());
            List<Integer> adding = move.adding();
            ReplicaStatus leader = survey.leaderStatus(order.partition(), partition);
            long size = leader == null ? 0 : leader.sizeBytes();
            adding.forEach(broker -> transfers.add(move, partition.leader(), broker, size, 0));
            moves.add(new PlannedMove(
                    Objects.requireNonNull(image.topic(order.partition().topicId()))
                            .name(),
                    partition.index(),
                    from,
                    order.target(),
                    adding,
                    without(from, order.target()),
                    leader == null && !adding.isEmpty() ? null : size * adding.size()));
        }
        boolean known = moves.stream().allMatch(move -> move.bytes() != null);
        return new PlanView(
                options.dryRun(),
                moves.size(),
                postponed,
                moves.stream().mapToInt(move -> move.adding().size()).sum(),
                known
                        ? moves.stream()
                                .mapToLong(move -> Objects.requireNonNull(move.bytes()))
                                .sum()
                        : null,
                limit,
                known ? transfers.seconds() : null,
                moves.stream().limit(MAX_ITEMS).toList());
    }

    public ResponseEntity<PlanView> response() {
        return ResponseEntity.status(dryRun ? HttpStatus.OK : HttpStatus.ACCEPTED)
                .body(this);
    }

    static List<Integer> without(List<Integer> brokers, List<Integer> others) {
        return brokers.stream().filter(id -> !others.contains(id)).toList();
    }
}
