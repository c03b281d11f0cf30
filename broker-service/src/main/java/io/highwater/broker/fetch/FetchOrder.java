package io.highwater.broker.fetch;

import java.util.List;
import java.util.Map;

/**
 * One fetch request.
 *
 * @param sessionEpoch {@link #NEW_SESSION}, {@link #NO_SESSION}, or the count of requests since the session began
 * @param positions in the consumer's order; within a session, only those that are new or have changed
 */
public record FetchOrder(
        int sessionId,
        int sessionEpoch,
        boolean byTopicId,
        Map<FetchKey, Position> positions,
        List<FetchKey> forgotten,
        int minBytes,
        int maxBytes,
        long maxWaitMillis) {
    public static final int NEW_SESSION = 0;
    public static final int NO_SESSION = -1;

    boolean full() {
        return sessionEpoch == NEW_SESSION || sessionEpoch == NO_SESSION;
    }
}
