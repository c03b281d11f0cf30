package io.highwater.broker.replication;

import io.highwater.metadata.Broker;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rule for steering a consumer to its own rack. */
final class NearestReplica {
    private NearestReplica() {}

    /** The ISR member in the consumer's rack that is furthest ahead. Null if the leader is as near, or none can serve. */
    static @Nullable Progress to(Whereabouts consumer, long offset, ShardContext shard, List<Progress> replicas) {
        if (consumer.rack().isEmpty() || consumer.near(shard.self())) {
            return null;
        }
        Progress nearest = null;
        for (Progress replica : replicas) {
            Broker broker = shard.image().broker(replica.brokerId());
            boolean serves = replica.inIsr() && replica.feed() != null && replica.position() >= offset;
            if (serves
                    && broker != null
                    && broker.active()
                    && consumer.near(broker)
                    && (nearest == null || replica.position() > nearest.position())) {
                nearest = replica;
            }
        }
        return nearest;
    }
}
