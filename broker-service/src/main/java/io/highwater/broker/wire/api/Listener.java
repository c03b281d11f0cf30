package io.highwater.broker.wire.api;

import io.highwater.broker.route.LeaderHint;
import io.highwater.metadata.Broker;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.Endpoint;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The cluster as the clients of one listener can reach it. */
public record Listener(String name) {

    /** A broker with its address on this listener. */
    public record Node(Broker broker, Endpoint endpoint) {}

    public @Nullable Node node(@Nullable Broker broker) {
        if (broker == null) {
            return null;
        }
        Endpoint endpoint = broker.addresses().listeners().get(name);
        return endpoint == null ? null : new Node(broker, endpoint);
    }

    public List<Node> nodes(ClusterImage image, boolean withFenced) {
        return image.brokers().values().stream()
                .filter(broker -> withFenced || broker.live())
                .flatMap(broker -> Stream.ofNullable(node(broker)))
                .toList();
    }

    /** The distinct leaders that some hints name. */
    public List<Node> leaders(List<LeaderHint> hints) {
        Map<Integer, Node> leaders = new TreeMap<>();
        for (LeaderHint hint : hints) {
            leaders.computeIfAbsent(hint.leader().id(), id -> node(hint.leader()));
        }
        return List.copyOf(leaders.values());
    }

    public boolean reaches(ClusterImage image, int brokerId) {
        Node node = node(image.broker(brokerId));
        return node != null && node.broker().live();
    }

    public List<Integer> unreachable(ClusterImage image, List<Integer> brokerIds) {
        return brokerIds.stream().filter(id -> !reaches(image, id)).toList();
    }

    /** Any broker forwards admin calls. The one that the client has just reached is the surest choice. */
    public int adminBroker(ClusterImage image, int selfId) {
        return reaches(image, selfId)
                ? selfId
                : nodes(image, false).stream()
                        .map(node -> node.broker().id())
                        .findFirst()
                        .orElse(-1);
    }
}
