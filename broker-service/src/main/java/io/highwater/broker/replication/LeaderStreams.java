package io.highwater.broker.replication;

import java.util.LinkedHashMap;
import java.util.Map;

/** A shard's streams to its leaders, opened when first needed and opened again for as long as they are. */
final class LeaderStreams {
    private final ShardContext shard;
    private final Map<Route, LeaderStream> streams = new LinkedHashMap<>();
    private long lastSubscription;

    LeaderStreams(ShardContext shard) {
        this.shard = shard;
    }

    LeaderStream on(Route route) {
        return streams.computeIfAbsent(route, key -> new LeaderStream(shard, this, key));
    }

    /** Rises across all streams, so that a leader can tell which of two subscriptions is the later. */
    long nextSubscription() {
        return ++lastSubscription;
    }

    void discard(Route route) {
        streams.remove(route);
    }

    void roomChanged() {
        streams.values().forEach(LeaderStream::returnCredit);
    }
}
