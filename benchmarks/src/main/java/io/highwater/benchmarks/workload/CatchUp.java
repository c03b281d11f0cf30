package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.BenchmarkFailure;
import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.cluster.Patience;
import io.highwater.benchmarks.cluster.RoundTopic;
import io.highwater.benchmarks.report.Figures;
import io.highwater.benchmarks.report.Metric;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.config.ConfigResource;

/**
 * A follower copies what was written in its absence, timed until it is in every ISR. Reassignments take it away and
 * bring it back, so that its JVM stays warm and no failure detector's timer is part of the figure.
 */
record CatchUp(int partitions, long backlogRecords) implements Workload {
    private static final Duration GLANCE = Duration.ofMillis(20);

    /** Highwater limits a move unless it is told otherwise. */
    private static final Map<String, String> NO_LIMIT = Map.of(
            "leader.replication.throttled.rate", "100000000000", "follower.replication.throttled.rate", "100000000000");

    @Override
    public boolean canRun(boolean ownCluster, int replicationFactor) {
        return ownCluster && replicationFactor > 1;
    }

    @Override
    public Figures run(Contender contender, Round round) {
        List<ConfigResource> brokers = contender.local().orElseThrow().brokers().stream()
                .map(id -> new ConfigResource(ConfigResource.Type.BROKER, id.toString()))
                .toList();
        Settings.set(contender, brokers, NO_LIMIT);
        Figures figures = measure(contender.createTopic(partitions), round);
        Settings.reset(contender, brokers, NO_LIMIT);
        return figures;
    }

    private Figures measure(RoundTopic topic, Round round) {
        List<TopicPartitionInfo> created =
                topic.contender().awaitInSync(topic.name()).partitions();
        List<Integer> replicas = ids(created.get(0).replicas());
        int follower = replicas.get(0);
        List<Integer> others = replicas.subList(1, replicas.size());
        List<TopicPartitionInfo> without = reassign(topic, created, partition -> inTurn(others, partition));

        try (Writer writer = new Writer(topic, round.payloads(), Writer.LARGE_BATCHES)) {
            writer.writeBacklog(Math.min(backlogRecords, round.maxRecords()), writer::sendInTurn);
            Stopwatch watch = Stopwatch.start();
            List<TopicPartitionInfo> with = reassign(
                    topic,
                    without,
                    partition -> Stream.concat(inTurn(others, partition).stream(), Stream.of(follower))
                            .toList());
            double speed = Meter.megabytesPerSecond(round.bytesOf(writer.sent()), watch.elapsed());
            if (round.reported()) {
                promote(topic, with, follower);
                writer.verify();
            }
            return new Figures().with(Metric.COPY_RATE, speed);
        }
    }

    /** Makes it the leader by removing the present one, so that its copy is what is read back. */
    private static void promote(RoundTopic topic, List<TopicPartitionInfo> now, int follower) {
        List<TopicPartitionInfo> after = reassign(
                topic,
                now,
                partition -> Stream.concat(Stream.of(follower), ids(partition.replicas()).stream())
                        .distinct()
                        .filter(id -> id == follower || id != partition.leader().id())
                        .toList());
        if (after.stream().anyMatch(partition -> partition.leader().id() != follower)) {
            throw new BenchmarkFailure("Broker " + follower + " did not become the leader, so its copy cannot be read");
        }
    }

    /** Returns the partitions once each has the replicas that were asked for, all in sync. */
    private static List<TopicPartitionInfo> reassign(
            RoundTopic topic, List<TopicPartitionInfo> now, Function<TopicPartitionInfo, List<Integer>> replicasOf) {
        Contender contender = topic.contender();
        List<List<Integer>> targets = now.stream().map(replicasOf).toList();
        Map<TopicPartition, Optional<NewPartitionReassignment>> moves = topic.partitions().stream()
                .collect(Collectors.toMap(
                        Function.identity(),
                        partition -> Optional.of(new NewPartitionReassignment(targets.get(partition.partition())))));
        Patience.get(
                contender.name() + " to accept a reassignment",
                contender.admin().alterPartitionReassignments(moves).all());
        List<TopicPartitionInfo> seen = new ArrayList<>();
        Patience.until(contender.name() + " to finish a reassignment", GLANCE, () -> {
            seen.clear();
            contender.describe(topic.name()).ifPresent(described -> seen.addAll(described.partitions()));
            return !seen.isEmpty() && seen.stream().allMatch(one -> isOn(one, targets.get(one.partition())));
        });
        return seen;
    }

    private static boolean isOn(TopicPartitionInfo partition, List<Integer> brokers) {
        return partition.leader() != null
                && partition.replicas().size() == brokers.size()
                && Set.copyOf(ids(partition.isr())).equals(Set.copyOf(brokers));
    }

    private static List<Integer> inTurn(List<Integer> brokers, TopicPartitionInfo partition) {
        List<Integer> rotated = new ArrayList<>(brokers);
        Collections.rotate(rotated, partition.partition());
        return rotated;
    }

    private static List<Integer> ids(List<Node> nodes) {
        return nodes.stream().map(Node::id).toList();
    }
}
