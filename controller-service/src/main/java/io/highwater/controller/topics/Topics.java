package io.highwater.controller.topics;

import io.highwater.controller.elections.Election;
import io.highwater.metadata.Change;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.ErrorCode;
import io.highwater.metadata.Partition;
import io.highwater.metadata.Refusal;
import io.highwater.metadata.Topic;
import io.highwater.metadata.command.Command;
import io.highwater.metadata.settings.TopicNames;
import io.highwater.metadata.settings.TopicSettings;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Decides on new and deleted topics. Every way of creating a topic ends here, so each check exists once. */
public final class Topics {
    private static final int REMEMBERED_DELETIONS = 10_000;

    private final TopicPolicy policy;
    private final Set<UUID> recentlyDeleted = new LinkedHashSet<>();

    public Topics(TopicPolicy policy) {
        this.policy = policy;
    }

    /** The topic that the command asks for: a new one, or the one that an earlier copy of the command created. */
    public Topic plan(ClusterImage image, Command.CreateTopic request) {
        TopicNames.check(request.name());
        Topic existing = image.topic(request.name());
        if (existing != null) {
            if (existing.id().equals(request.topicId())) {
                return existing;
            }
            throw new Refusal(ErrorCode.TOPIC_ALREADY_EXISTS, "Topic '" + request.name() + "' already exists.");
        }
        // A late copy of a creation must not revive a deleted topic: a broker may still hold records under that id.
        if (image.topic(request.topicId()) != null || recentlyDeleted.contains(request.topicId())) {
            throw new Refusal(
                    ErrorCode.INVALID_REQUEST,
                    "Topic id " + request.topicId() + " has been used before. Create the topic under a new id.");
        }
        Map<String, String> configs = TopicSettings.validate(request.configs());
        checkRoom(image, configs);
        List<List<Integer>> replicas = replicas(image, request);
        int minIsr = TopicSettings.of(configs, replicas.get(0).size()).minIsr();
        Election election = new Election(image.brokers());
        List<Partition> partitions = IntStream.range(0, replicas.size())
                .mapToObj(index -> election.first(index, replicas.get(index), minIsr))
                .toList();
        return new Topic(request.topicId(), request.name(), configs, partitions);
    }

    public List<Change> delete(ClusterImage image, UUID topicId) {
        if (image.topic(topicId) == null) {
            return List.of();
        }
        recentlyDeleted.add(topicId);
        if (recentlyDeleted.size() > REMEMBERED_DELETIONS) {
            recentlyDeleted.remove(recentlyDeleted.iterator().next());
        }
        return List.of(new Change.TopicDeleted(topicId));
    }

    private List<List<Integer>> replicas(ClusterImage image, Command.CreateTopic request) {
        List<List<Integer>> assignments = request.assignments();
        if (assignments == null) {
            int partitions = Objects.requireNonNullElse(request.partitions(), policy.defaultPartitions());
            checkPartitions(partitions);
            int factor = factor(image, request.replicationFactor());
            return new Placement(image, factor, policy.maxReplicasPerBroker()).place(partitions);
        }
        if (request.partitions() != null || request.replicationFactor() != null) {
            throw new Refusal(
                    ErrorCode.INVALID_REQUEST,
                    "Give either replica assignments, or a number of partitions and a replication factor, not both.");
        }
        checkPartitions(assignments.size());
        Assignments.check(image, assignments, policy.maxReplicasPerBroker());
        return assignments;
    }

    /** Every service holds all settings in memory, and one that they overfill would fail again at each start. */
    private void checkRoom(ClusterImage image, Map<String, String> configs) {
        if (configs.isEmpty()) {
            return;
        }
        long total = chars(configs)
                + image.topics().stream()
                        .mapToLong(topic -> chars(topic.configs()))
                        .sum();
        if (total > policy.maxTopicSettingsChars()) {
            throw new Refusal(
                    ErrorCode.POLICY_VIOLATION,
                    "The settings of all topics may have at most " + policy.maxTopicSettingsChars()
                            + " characters (highwater.max-topic-settings-chars), and would have " + total
                            + ". Give shorter settings, or delete topics.");
        }
    }

    /** The length of the names and values together. */
    public static int chars(Map<String, String> configs) {
        int chars = 0;
        for (Map.Entry<String, String> setting : configs.entrySet()) {
            chars += setting.getKey().length() + setting.getValue().length();
        }
        return chars;
    }

    private void checkPartitions(int partitions) {
        if (partitions < 1) {
            throw new Refusal(
                    ErrorCode.INVALID_PARTITIONS,
                    "The number of partitions must be at least 1, not " + partitions + ".");
        }
        if (partitions > policy.maxPartitionsPerTopic()) {
            throw new Refusal(
                    ErrorCode.POLICY_VIOLATION,
                    "A topic may have at most " + policy.maxPartitionsPerTopic()
                            + " partitions (highwater.max-partitions-per-topic), not " + partitions + ".");
        }
    }

    private int factor(ClusterImage image, @Nullable Integer requested) {
        int factor = Objects.requireNonNullElse(requested, policy.defaultReplicationFactor());
        if (factor < 1) {
            throw new Refusal(
                    ErrorCode.INVALID_REPLICATION_FACTOR,
                    "The replication factor must be at least 1, not " + factor + ".");
        }
        if (factor <= image.brokers().size()) {
            return factor;
        }
        String shortage = factor + " needs " + factor + " brokers, but the cluster has " + brokers(image) + ".";
        if (requested == null) {
            throw new Refusal(
                    ErrorCode.LEADER_NOT_AVAILABLE,
                    "The default replication factor " + shortage
                            + " Try again when more have registered, or name a lower factor.");
        }
        throw new Refusal(
                ErrorCode.INVALID_REPLICATION_FACTOR, "Replication factor " + shortage + " Lower it, or add brokers.");
    }

    /** Such as "3 (1, 2, 3)". */
    static String brokers(ClusterImage image) {
        Set<Integer> ids = image.brokers().keySet();
        return ids.isEmpty()
                ? "0"
                : ids.size() + ids.stream().map(String::valueOf).collect(Collectors.joining(", ", " (", ")"));
    }
}
