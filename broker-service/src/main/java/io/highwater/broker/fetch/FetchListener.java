package io.highwater.broker.fetch;

import java.util.List;

/** Hears how a fetch ended. Exactly one method is called, once. */
public interface FetchListener {

    /** Named as Kafka's errors. Each makes the consumer start a new session. */
    enum SessionError {
        FETCH_SESSION_ID_NOT_FOUND,
        INVALID_FETCH_SESSION_EPOCH,
        FETCH_SESSION_TOPIC_ID_ERROR
    }

    /** @param sessionId 0 if there is no session */
    void fetched(int sessionId, List<Fetched> partitions);

    void refused(SessionError error);

    /** The connection closed first. */
    void dropped();
}
