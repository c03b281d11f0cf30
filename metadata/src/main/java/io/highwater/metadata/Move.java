package io.highwater.metadata;

import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A partition's way from one set of replicas to another. The new ones are added, catch up and join the ISR, and only then
 * are the others removed. {@link Partition#moveStage} tells how far it has come.
 *
 * @param original the replicas before the move, which a cancellation returns to. A new target leaves them as they are
 * @param target the replicas afterwards, the preferred leader first
 * @param bytesPerSecond how much any one broker may send, and how much it may receive, to copy what the partitions held
 *     already. Moves share it. Null if none was asked for
 */
public record Move(
        List<Integer> original,
        List<Integer> target,
        Batch batch,
        @Nullable Long bytesPerSecond) {
    public static final long DEFAULT_BYTES_PER_SECOND = 20L << 20;

    /** How many partitions may be on the move, so that one log entry can start, limit or cancel them all. */
    public static final int MOST_AT_ONCE = 50_000;

    public Move {
        original = List.copyOf(original);
        target = List.copyOf(target);
    }

    /**
     * The moves that one request started. A finished move leaves the image, so this is what progress is measured against.
     *
     * @param id the request's
     * @param startedMillis by the controller's wall clock
     * @param plannedBytes what the caller expected all of them to copy, if it said
     */
    public record Batch(
            UUID id,
            long startedMillis,
            int partitions,
            @Nullable Long plannedBytes) {}

    public enum Stage {
        /** Its new brokers are busy with other moves, or are down. They have no replica yet. */
        WAITING,
        COPYING,
        /** Nothing is left to copy. It waits for its leader to hand over, or for enough of the target to be in sync. */
        FINISHING,
        /** It was cancelled, but the partition cannot do without a new replica until the original ones are in sync. */
        CANCELLING
    }

    /** The brokers that gain a replica. */
    public List<Integer> adding() {
        return target.stream().filter(id -> !original.contains(id)).toList();
    }

    /** The limit that was asked for, or else the default. */
    public long rate() {
        return bytesPerSecond == null ? DEFAULT_BYTES_PER_SECOND : bytesPerSecond;
    }

    public Move withRate(@Nullable Long newBytesPerSecond) {
        return new Move(original, target, batch, newBytesPerSecond);
    }

    public Move cancelled() {
        return new Move(original, original, batch, bytesPerSecond);
    }
}
