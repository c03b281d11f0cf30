package io.highwater.metadata;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One broker's own limits on copying for moves, as Kafka's tools set them. Each takes the place of the default rate, and
 * caps a rate that a move was given.
 *
 * @param sendBytesPerSecond null if it is not set
 * @param receiveBytesPerSecond null if it is not set
 */
public record Throttle(
        @Nullable Long sendBytesPerSecond, @Nullable Long receiveBytesPerSecond) {
    public static final String SEND_SETTING = "leader.replication.throttled.rate";
    public static final String RECEIVE_SETTING = "follower.replication.throttled.rate";
    public static final List<String> SETTINGS = List.of(SEND_SETTING, RECEIVE_SETTING);
    public static final Throttle NONE = new Throttle(null, null);

    /** The bytes per second that the broker may send for such moves. */
    public long sending(Move move) {
        return limit(sendBytesPerSecond, move);
    }

    /** The bytes per second that the broker may receive for such moves. */
    public long receiving(Move move) {
        return limit(receiveBytesPerSecond, move);
    }

    public String summary() {
        return "sending " + words(sendBytesPerSecond) + ", receiving " + words(receiveBytesPerSecond);
    }

    private static long limit(@Nullable Long own, Move move) {
        if (own == null) {
            return move.rate();
        }
        return move.bytesPerSecond() == null ? own : Math.min(own, move.rate());
    }

    private static String words(@Nullable Long bytesPerSecond) {
        return bytesPerSecond == null ? "at each move's rate" : "at most " + bytesPerSecond + " bytes/s";
    }
}
