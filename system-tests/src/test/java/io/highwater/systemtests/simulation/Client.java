package io.highwater.systemtests.simulation;

import io.highwater.metadata.PartitionId;
import io.highwater.metadata.Topic;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What producers and consumers share: they know a partition by name, and its leader from metadata that may be stale. */
final class Client {
    private final Cluster cluster;
    private final String topicName;
    private final int index;
    private @Nullable PartitionId partition;
    private @Nullable BrokerProcess leader;
    private int leaderEpoch;

    Client(Cluster cluster, String topicName, int index) {
        this.cluster = cluster;
        this.topicName = topicName;
        this.index = index;
    }

    /** Asks any broker who leads, and says whether that one can be connected to. */
    boolean lookUp() {
        BrokerProcess asked = cluster.scheduler.oneOf(cluster.machines).process();
        Topic topic = asked == null || !asked.responsive()
                ? null
                : asked.shard(0).image().topic(topicName);
        if (topic == null || topic.partition(index).offline()) {
            return false;
        }
        partition = new PartitionId(topic.id(), index);
        leader = cluster.machine(topic.partition(index).leader()).process();
        leaderEpoch = topic.partition(index).leaderEpoch();
        return leader != null;
    }

    PartitionId partition() {
        return Objects.requireNonNull(partition);
    }

    BrokerProcess leader() {
        return Objects.requireNonNull(leader);
    }

    int leaderEpoch() {
        return leaderEpoch;
    }

    /** One direction of a new connection. Now and then a message takes so long that its sender has moved on. */
    Lane newLane() {
        Scheduler scheduler = cluster.scheduler;
        return new Lane(
                scheduler,
                () -> scheduler.chance(0.003) ? scheduler.between(200, 2_000) : scheduler.between(0, 2),
                () -> false,
                Runnable::run);
    }
}
