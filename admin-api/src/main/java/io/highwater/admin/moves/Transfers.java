package io.highwater.admin.moves;

import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.Move;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What each broker has left to send and to receive. Copying takes as long as the busiest of these needs. */
final class Transfers {
    private record End(int broker, boolean sends) {}

    private record Load(long bytes, long bytesPerSecond, long limit) {
        Load plus(Load other) {
            return new Load(bytes + other.bytes, bytesPerSecond + other.bytesPerSecond, Math.max(limit, other.limit));
        }

        /** Until there is a measurement, the limit is the best guess. */
        long rate() {
            return bytesPerSecond > 0 ? Math.min(bytesPerSecond, limit) : limit;
        }
    }

    private final Map<End, Load> loads = new HashMap<>();

    private final ClusterImage image;

    Transfers(ClusterImage image) {
        this.image = image;
    }

    /** @param bytesPerSecond as measured; 0 if the copy has not begun */
    void add(Move move, int from, int to, long bytes, long bytesPerSecond) {
        loads.merge(
                new End(from, true),
                new Load(bytes, bytesPerSecond, image.throttle(from).sending(move)),
                Load::plus);
        loads.merge(
                new End(to, false),
                new Load(bytes, bytesPerSecond, image.throttle(to).receiving(move)),
                Load::plus);
    }

    /** The move's own limit, unless Kafka's tools have given its brokers theirs. */
    long limit(Move move, int from) {
        return move.adding().stream()
                .mapToLong(to -> image.throttle(to).receiving(move))
                .reduce(image.throttle(from).sending(move), Math::min);
    }

    /** Null if bytes are left, and there is neither a limit nor a measurement to go by. */
    @Nullable
    Long seconds() {
        long longest = 0;
        for (Load load : loads.values()) {
            if (load.bytes() > 0 && load.rate() == Long.MAX_VALUE) {
                return null;
            }
            longest = Math.max(longest, seconds(load.bytes(), load.rate()));
        }
        return longest;
    }

    static long seconds(long bytes, long bytesPerSecond) {
        return (long) Math.ceil((double) bytes / bytesPerSecond);
    }
}
