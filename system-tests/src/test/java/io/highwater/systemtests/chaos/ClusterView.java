package io.highwater.systemtests.chaos;

import io.highwater.metadata.settings.InternalTopics;
import io.highwater.systemtests.support.Rest;
import io.highwater.testkit.LocalCluster;
import io.highwater.testkit.Node;
import io.highwater.testkit.NodeProcess;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What the cluster says of itself, through the admin API. */
final class ClusterView {
    private static final List<String> TOPICS =
            List.of(Shape.TOPIC, Shape.BANK, InternalTopics.OFFSETS, InternalTopics.TRANSACTIONS);

    private final LocalCluster cluster;
    private final Rest rest;

    ClusterView(LocalCluster cluster) {
        this.cluster = cluster;
        this.rest = Rest.of(cluster);
    }

    /** Segments are as small as they can be, so that faults meet many of them. */
    UUID createTopic(String name, Shape shape) {
        String topic = """
                {"name": "%s", "partitions": %d, "replicationFactor": %d,
                 "configs": {"min.insync.replicas": %d, "segment.bytes": 1048576}}
                """.formatted(name, Shape.PARTITIONS, shape.brokers(), shape.minIsr());
        Rest.Response response = rest.post("/api/v1/topics", topic);
        if (response.status() != 201 && response.status() != 202) {
            throw new ChaosFailure("The topic was not created: " + response.body());
        }
        return rest.topicId(name);
    }

    /** The leader of each partition that has one. */
    List<Node> leaders() {
        return partitions(Shape.TOPIC)
                .map(partition -> partition.path("leader"))
                .filter(JsonNode::isInt)
                .map(leader -> Node.broker(leader.asInt()))
                .toList();
    }

    Optional<Node> activeController() {
        return Optional.of(rest.get("/api/v1/cluster").json().path("activeController"))
                .filter(JsonNode::isInt)
                .map(id -> Node.controller(id.asInt()));
    }

    long leaderEpochs() {
        return partitions(Shape.TOPIC)
                .mapToLong(partition -> partition.path("leaderEpoch").asLong())
                .sum();
    }

    /** What keeps the cluster from being whole, if anything. */
    Optional<String> ailment() {
        for (NodeProcess node : cluster.nodes()) {
            if (!node.isReady()) {
                return Optional.of(node + " is not ready");
            }
        }
        JsonNode health = rest.get("/api/v1/cluster").json();
        if (!health.path("healthy").asBoolean(false)) {
            return Optional.of("the cluster says " + health);
        }
        return TOPICS.stream().flatMap(topic -> laggard(topic).stream()).findFirst();
    }

    /** Metadata may be behind, and the next wipe relies on this answer, so the replicas must show their offsets. */
    private Optional<String> laggard(String topic) {
        int count = InternalTopics.includes(topic) ? InternalTopics.PARTITIONS : Shape.PARTITIONS;
        List<JsonNode> earlier = partitions(topic).toList();
        List<JsonNode> later = partitions(topic).toList();
        if (earlier.size() != count || later.size() != count) {
            return Optional.of("the admin API does not show " + topic);
        }
        return IntStream.range(0, count)
                .filter(index -> !allReplicasReach(earlier.get(index).path("highWatermark"), later.get(index)))
                .mapToObj(index -> "a replica of " + topic + " is behind: " + later.get(index))
                .findFirst();
    }

    /** For the evidence of a failed run. */
    String describe() {
        try {
            return rest.get("/api/v1/cluster").body() + "\n"
                    + TOPICS.stream()
                            .map(topic -> rest.get("/api/v1/topics/" + topic).body() + "\n")
                            .collect(Collectors.joining());
        } catch (UncheckedIOException e) {
            return "The admin API did not answer: " + e.getMessage() + "\n";
        }
    }

    private static boolean allReplicasReach(JsonNode offset, JsonNode partition) {
        long reached = partition
                .path("replicaStates")
                .valueStream()
                .map(replica -> replica.path("logEndOffset"))
                .filter(end -> offset.isNumber() && end.isNumber() && end.asLong() >= offset.asLong())
                .count();
        return partition.path("osr").isEmpty()
                && reached == partition.path("replicas").size();
    }

    private Stream<JsonNode> partitions(String topic) {
        return rest.get("/api/v1/topics/" + topic).json().path("partitions").valueStream();
    }
}
