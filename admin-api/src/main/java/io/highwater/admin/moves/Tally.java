package io.highwater.admin.moves;

import io.highwater.admin.moves.MoveView.State;
import io.highwater.kit.isr.Survey;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.Move;
import io.highwater.metadata.Partition;
import io.highwater.metadata.status.ReplicaStatus;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How far some moves have come, each and together, by what their leaders say. */
final class Tally {
    /**
     * @param unknown moves whose leader is missing or did not answer. With any, the bytes are null
     * @param estimatedSeconds null while any move is stalled or unknown
     * @param limitBytesPerSecond the highest of their limits
     */
    record MoveProgress(
            int partitions,
            int stalled,
            int unknown,
            @Nullable Long bytesTotal,
            @Nullable Long bytesCopied,
            long bytesPerSecond,
            @Nullable Long estimatedSeconds,
            @Nullable Long limitBytesPerSecond) {}

    private final List<MoveView> views = new ArrayList<>();
    private final Transfers transfers;
    private final Map<Move.Batch, Long> bytesByBatch = new HashMap<>();
    private long bytesLeft;
    private long bytesPerSecond;

    Tally(ClusterImage image, List<Moving> moves, Survey survey) {
        transfers = new Transfers(image);
        for (Moving moving : moves) {
            ReplicaStatus leader = survey.leaderStatus(moving.id(), moving.partition());
            Standing standing = Standing.of(image, moving, leader);
            Copy copy = leader == null ? null : count(moving, leader);
            Move move = moving.move();
            long limit = transfers.limit(move, moving.partition().leader());
            views.add(new MoveView(
                    moving.topic().name(),
                    moving.partition().index(),
                    move.original(),
                    move.target(),
                    move.adding(),
                    moving.partition().removing(),
                    standing.state(),
                    standing.reason(),
                    copy == null ? null : copy.total(),
                    copy == null ? null : copy.total() - copy.left(),
                    copy == null ? null : copy.bytesPerSecond(),
                    copy == null || standing.state() == State.STALLED ? null : copy.seconds(limit),
                    limit));
        }
    }

    List<MoveView> views() {
        return views;
    }

    /** @param whole whether these are all moves. Then what their requests have finished already counts as copied */
    MoveProgress progress(boolean whole) {
        int stalled = (int)
                views.stream().filter(view -> view.state() == State.STALLED).count();
        int unknown =
                (int) views.stream().filter(view -> view.bytesTotal() == null).count();
        long total = 0;
        for (Map.Entry<Move.Batch, Long> batch : bytesByBatch.entrySet()) {
            long planned = whole ? Objects.requireNonNullElse(batch.getKey().plannedBytes(), 0L) : 0;
            total += Math.max(planned, batch.getValue());
        }
        return new MoveProgress(
                views.size(),
                stalled,
                unknown,
                unknown > 0 ? null : total,
                unknown > 0 ? null : total - bytesLeft,
                bytesPerSecond,
                stalled + unknown > 0 ? null : transfers.seconds(),
                views.stream()
                        .map(MoveView::limitBytesPerSecond)
                        .max(Long::compare)
                        .orElse(null));
    }

    private Copy count(Moving moving, ReplicaStatus leader) {
        Partition partition = moving.partition();
        List<Integer> adding = moving.move().adding();
        long left = 0;
        long rate = 0;
        for (int broker : PlanView.without(adding, partition.isr())) {
            Optional<ReplicaStatus.Follower> follower = leader.follower(broker);
            long lacks = Math.min(
                    leader.sizeBytes(),
                    follower.map(ReplicaStatus.Follower::lagBytes).orElse(Long.MAX_VALUE));
            long gets = follower.map(ReplicaStatus.Follower::copyBytesPerSecond).orElse(0L);
            transfers.add(moving.move(), partition.leader(), broker, lacks, gets);
            left += lacks;
            rate += gets;
        }
        Copy copy = new Copy(leader.sizeBytes() * adding.size(), left, rate);
        bytesByBatch.merge(moving.move().batch(), copy.total(), Long::sum);
        bytesLeft += left;
        bytesPerSecond += rate;
        return copy;
    }

    private record Copy(long total, long left, long bytesPerSecond) {
        /** A first burst or new writes can lift the measured rate above the limit, but the backlog goes no faster. */
        @Nullable
        Long seconds(long limit) {
            long rate = Math.min(bytesPerSecond, limit);
            return left > 0 && rate == 0 ? null : Transfers.seconds(left, Math.max(1, rate));
        }
    }
}
