package io.highwater.controller.topics;

import io.highwater.metadata.Broker;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.Partition;
import io.highwater.metadata.Topic;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;

/** What one broker carries, in the cluster and of the topic that is being placed. */
final class BrokerLoad {
    final Broker broker;
    int replicas;
    int leaders;
    int topicReplicas;
    int topicLeaders;

    private final Map<Integer, Integer> followers = new HashMap<>();
    private final Map<Integer, Integer> successors = new HashMap<>();

    private BrokerLoad(Broker broker) {
        this.broker = broker;
    }

    /** By broker id. Preferred leaders are counted, not present ones, because leadership returns to them. */
    static SortedMap<Integer, BrokerLoad> of(ClusterImage image) {
        SortedMap<Integer, BrokerLoad> loads = new TreeMap<>();
        image.brokers().forEach((id, broker) -> loads.put(id, new BrokerLoad(broker)));
        for (Topic topic : image.topics()) {
            for (Partition partition : topic.partitions()) {
                List<Integer> replicas = partition.targetReplicas();
                partition.involved().forEach(id -> Objects.requireNonNull(loads.get(id)).replicas++);
                BrokerLoad leader = Objects.requireNonNull(loads.get(replicas.get(0)));
                leader.leaders++;
                replicas.subList(1, replicas.size()).forEach(id -> leader.followers.merge(id, 1, Integer::sum));
                if (replicas.size() > 1) {
                    leader.successors.merge(replicas.get(1), 1, Integer::sum);
                }
            }
        }
        return loads;
    }

    int id() {
        return broker.id();
    }

    boolean sharesRackWith(BrokerLoad other) {
        return broker.sharesRackWith(other.broker);
    }

    void countInTopic(Partition partition) {
        int place = partition.targetReplicas().indexOf(id());
        topicLeaders += place == 0 ? 1 : 0;
        topicReplicas += place >= 0 ? 1 : 0;
    }

    void lead() {
        leaders++;
        topicLeaders++;
        replicas++;
        topicReplicas++;
    }

    /** Adds, or with -1 takes back, a replica that follows the leader. */
    void follow(BrokerLoad leader, int count) {
        replicas += count;
        topicReplicas += count;
        leader.followers.merge(id(), count, Integer::sum);
    }

    int timesFollowing(BrokerLoad leader) {
        return leader.followers.getOrDefault(id(), 0);
    }

    /** Marks this broker as the one that takes a partition over from the leader. */
    void succeed(BrokerLoad leader) {
        leader.successors.merge(id(), 1, Integer::sum);
    }

    int timesSucceeding(BrokerLoad leader) {
        return leader.successors.getOrDefault(id(), 0);
    }
}
