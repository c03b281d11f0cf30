package io.highwater.admin.cluster;

import io.highwater.metadata.Broker;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.Endpoint;
import io.highwater.metadata.Partition;
import io.highwater.metadata.Topic;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A registered broker.
 *
 * @param draining it is given no new replicas
 * @param listeners the addresses that it gives Kafka clients, by listener name
 * @param replicas how many partitions it has a replica of
 * @param leaders how many of those it leads
 */
record BrokerView(
        int id,
        Broker.State state,
        boolean draining,
        long epoch,
        @Nullable String rack,
        Map<String, Endpoint> listeners,
        Endpoint management,
        int replicas,
        int leaders) {

    static BrokerView of(Broker broker, ClusterImage image) {
        int replicas = 0;
        int leaders = 0;
        for (Topic topic : image.topics()) {
            for (Partition partition : topic.partitions()) {
                replicas += partition.replicas().contains(broker.id()) ? 1 : 0;
                leaders += partition.leader() == broker.id() ? 1 : 0;
            }
        }
        return new BrokerView(
                broker.id(),
                broker.state(),
                broker.draining(),
                broker.epoch(),
                broker.rack(),
                new TreeMap<>(broker.addresses().listeners()),
                broker.addresses().management(),
                replicas,
                leaders);
    }
}
