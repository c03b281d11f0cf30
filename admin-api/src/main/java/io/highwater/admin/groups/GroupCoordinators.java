package io.highwater.admin.groups;

import io.highwater.admin.cluster.KnownCluster;
import io.highwater.admin.http.Deadline;
import io.highwater.admin.kafka.GroupDescription;
import io.highwater.admin.kafka.GroupReads;
import io.highwater.admin.kafka.Leadership;
import io.highwater.admin.kafka.NoAnswer;
import io.highwater.kit.DaemonThreads;
import io.highwater.metadata.Partition;
import io.highwater.metadata.Topic;
import io.highwater.metadata.settings.InternalTopics;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;
import org.springframework.stereotype.Component;

/** Finds groups' coordinators in the image and reads from them: in parallel, and again while one moves or loads. */
@Component
final class GroupCoordinators implements AutoCloseable {
    private static final int THREADS = 16;

    /** @param complete false if a coordinator did not answer, so that its groups are missing */
    record Listing(List<GroupDescription.Listed> byId, boolean complete) {}

    private final KnownCluster cluster;
    private final GroupReads reads;

    /** Its queue is bounded by Tomcat's threads. */
    private final ExecutorService threads = Executors.newFixedThreadPool(THREADS, new DaemonThreads("group-reader"));

    GroupCoordinators(KnownCluster cluster, GroupReads reads) {
        this.cluster = cluster;
        this.reads = reads;
    }

    Listing list(Deadline deadline) {
        while (true) {
            List<Partition> partitions = partitions();
            Set<Integer> leaders = partitions.stream().map(Partition::leader).collect(Collectors.toSet());
            Round<List<GroupDescription.Listed>> round = ask(leaders, broker -> reads.list(broker, deadline));
            if (!round.worthRepeating() || !deadline.awaitRetry()) {
                Map<String, GroupDescription.Listed> byId = new TreeMap<>();
                round.answers().forEach(groups -> groups.forEach(group -> byId.put(group.id(), group)));
                // A broker says nothing of the groups of a partition that it has lost, or has yet to hear that it
                // leads.
                boolean settled = partitions.stream()
                        .map(Leadership::of)
                        .toList()
                        .equals(partitions().stream().map(Leadership::of).toList());
                return new Listing(
                        List.copyOf(byId.values()), settled && round.answers().size() == leaders.size());
            }
        }
    }

    /** Empty if there is no such group. */
    Optional<GroupDescription> describe(String id, Deadline deadline) {
        while (true) {
            List<Partition> partitions = partitions();
            if (partitions.isEmpty()) {
                return Optional.empty();
            }
            Round<Optional<GroupDescription>> round =
                    ask(Set.of(coordinator(partitions, id)), broker -> reads.describe(broker, id, deadline));
            if (!round.answers().isEmpty()) {
                return round.answers().get(0);
            } else if (!round.worthRepeating() || !deadline.awaitRetry()) {
                throw Groups.unavailable(
                        id,
                        round.failures().isEmpty()
                                ? " Its partition of " + InternalTopics.OFFSETS + " has no leader."
                                : " The cause: " + round.failures().get(0).getMessage() + ".");
            }
        }
    }

    /** A group whose coordinator does not answer is left out. */
    Map<String, Map<TopicPartition, Long>> committed(List<String> ids, Deadline deadline) {
        Map<String, Map<TopicPartition, Long>> commits = new HashMap<>();
        while (true) {
            List<Partition> partitions = partitions();
            if (partitions.isEmpty()) {
                return ids.stream().collect(Collectors.toMap(id -> id, id -> Map.of()));
            }
            Map<Integer, List<String>> shares = ids.stream()
                    .filter(id -> !commits.containsKey(id))
                    .collect(Collectors.groupingBy(id -> coordinator(partitions, id)));
            var round = ask(
                    shares.keySet(),
                    broker -> reads.committed(broker, shares.getOrDefault(broker, List.of()), deadline));
            round.answers().forEach(commits::putAll);
            boolean missing = ids.stream()
                    .anyMatch(id -> !commits.containsKey(id) && coordinator(partitions, id) != Partition.NO_LEADER);
            if (!missing || round.metFrozen() || !deadline.awaitRetry()) {
                return commits;
            }
        }
    }

    /** None until the first group has made the topic. */
    private List<Partition> partitions() {
        Topic topic = cluster.formedImage().topic(InternalTopics.OFFSETS);
        return topic == null ? List.of() : topic.partitions();
    }

    private static int coordinator(List<Partition> partitions, String id) {
        return partitions.get(InternalTopics.partitionOf(id, partitions.size())).leader();
    }

    private record Round<T>(List<T> answers, List<NoAnswer> failures) {
        boolean metFrozen() {
            return failures.stream().anyMatch(failure -> failure.kind() == NoAnswer.Kind.FROZEN);
        }

        /** A broker that has died has a successor at once. One that is frozen has already cost the time that there is. */
        boolean worthRepeating() {
            return !failures.isEmpty() && !metFrozen();
        }
    }

    private <T> Round<T> ask(Set<Integer> brokers, IntFunction<T> question) {
        List<CompletableFuture<T>> calls = brokers.stream()
                .filter(broker -> broker != Partition.NO_LEADER)
                .map(broker -> CompletableFuture.supplyAsync(() -> question.apply(broker), threads))
                .toList();
        Round<T> round = new Round<>(new ArrayList<>(), new ArrayList<>());
        for (CompletableFuture<T> call : calls) {
            try {
                round.answers().add(call.join());
            } catch (CompletionException e) {
                if (!(e.getCause() instanceof NoAnswer failure)) {
                    throw e.getCause() instanceof RuntimeException cause ? cause : e;
                }
                round.failures().add(failure);
            }
        }
        return round;
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
