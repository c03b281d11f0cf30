package io.highwater.kit;

import io.highwater.metadata.Broker;
import io.highwater.metadata.BrokerAddresses;
import io.highwater.metadata.Change;
import io.highwater.metadata.ChangeReason;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.Endpoint;
import io.highwater.metadata.Partition;
import io.highwater.metadata.Topic;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** Small images for tests. */
public final class SampleCluster {
    public static final UUID HISTORY = new UUID(1, 1);
    public static final UUID ORDERS = new UUID(2, 2);

    private SampleCluster() {}

    public static Broker broker(int id, Broker.State state, int managementPort) {
        Endpoint address = new Endpoint("127.0.0.1", managementPort);
        return new Broker(
                id,
                1,
                new UUID(3, id),
                new UUID(4, id),
                new BrokerAddresses(Map.of("client", address), address, address),
                null,
                1,
                state,
                false);
    }

    public static Topic orders(Partition... partitions) {
        return new Topic(ORDERS, "orders", Map.of("retention.ms", "1"), List.of(partitions));
    }

    public static ClusterImage image(UUID history, long version, List<Broker> brokers, Topic... topics) {
        List<Change> changes = new ArrayList<>(List.of(new Change.ClusterFormed("test", history)));
        brokers.forEach(broker -> changes.add(new Change.BrokerChanged(broker, ChangeReason.BROKER_UP)));
        Stream.of(topics).forEach(topic -> changes.add(new Change.TopicCreated(topic)));
        return ClusterImage.EMPTY.with(changes, version);
    }
}
