package io.highwater.controller.restore;

import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.Partition;
import io.highwater.metadata.PartitionId;
import io.highwater.metadata.Topic;
import io.highwater.metadata.backup.Inventory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The topics after a restore. Every log that a broker holds gets a place in them, or that broker would delete it. */
final class RestoredTopics {
    private static final Map<String, String> KEEP_EVERYTHING =
            Map.of("cleanup.policy", "delete", "retention.ms", "-1", "retention.bytes", "-1");

    private final ClusterImage known;
    private final Set<Integer> doubtful;
    private final Leap leap;
    private final Consumer<String> notes;
    private final Map<PartitionId, Map<Integer, Inventory.Log>> held = new HashMap<>();

    /** For each topic, its partition with the highest index that any broker holds. */
    private final Map<UUID, PartitionId> highest = new LinkedHashMap<>();

    /** @param doubtful brokers whose disks are lost, or are not the ones that the metadata knows */
    RestoredTopics(
            ClusterImage known, List<Inventory> inventories, Set<Integer> doubtful, Leap leap, Consumer<String> notes) {
        this.known = known;
        this.doubtful = doubtful;
        this.leap = leap;
        this.notes = notes;
        for (Inventory inventory : inventories) {
            for (Inventory.Log log : inventory.logs()) {
                PartitionId id = log.partition();
                held.computeIfAbsent(id, key -> new TreeMap<>()).put(inventory.brokerId(), log);
                highest.merge(id.topicId(), id, (one, other) -> one.index() > other.index() ? one : other);
            }
        }
    }

    List<Topic> all() {
        List<Topic> topics = new ArrayList<>();
        known.topics().forEach(topic -> topics.add(restore(topic)));
        highest.forEach((id, last) -> {
            if (known.spent(id)) {
                notes.accept("The topic with id " + id + " had been deleted. The brokers will delete what is left.");
            } else if (known.topic(id) == null) {
                Topic found = restore(new Topic(id, "recovered-" + id, KEEP_EVERYTHING, List.of()));
                notes.accept("Topic " + found.name() + " is newer than the metadata. Its name and settings are"
                        + " unknown, so it has this name and keeps its records for ever.");
                topics.add(found);
            }
        });
        return topics;
    }

    private Topic restore(Topic topic) {
        PartitionId last = highest.get(topic.id());
        int count = Math.max(topic.partitions().size(), last == null ? 0 : last.index() + 1);
        if (count > topic.partitions().size() && !topic.partitions().isEmpty()) {
            notes.accept("Topic " + topic.name() + " has grown to at least " + count + " partitions.");
        }
        List<Partition> partitions = IntStream.range(0, count)
                .mapToObj(index -> restore(topic, index))
                .toList();
        return new Topic(topic.id(), topic.name(), topic.configs(), topic.defaults(), partitions);
    }

    /** It starts without a leader. Its ELR holds the complete copies, so only one of those can be elected. */
    private Partition restore(Topic topic, int index) {
        Map<Integer, Inventory.Log> logs = held.getOrDefault(new PartitionId(topic.id(), index), Map.of());
        Partition old = topic.partition(index);
        List<Integer> assigned = old != null ? old.replicas() : holders(topic, logs);
        List<Integer> replicas = Stream.concat(assigned.stream(), logs.keySet().stream())
                .distinct()
                .toList();
        String name = topic.name() + "-" + index;
        if (replicas.size() > assigned.size()) {
            notes.accept(name + " was assigned to " + assigned + " and is found on " + logs.keySet()
                    + ". It now has the replicas " + replicas + ".");
        }
        int minIsr = old != null ? old.minIsr() : replicas.size() < 3 ? 1 : replicas.size() / 2 + 1;
        Map<Integer, Inventory.Log> intact = new TreeMap<>(logs);
        intact.values().removeIf(Inventory.Log::damaged);
        List<Integer> unsure = replicas.stream()
                .filter(id -> doubtful.contains(id) || (logs.containsKey(id) && !intact.containsKey(id)))
                .toList();

        // Each commit is on min ISR replicas, so with fewer than that in doubt, a complete copy is among the rest.
        List<Integer> complete = List.of();
        if (unsure.size() >= minIsr) {
            notes.accept(name + " stays offline until you ask for an unclean election: its copies on " + unsure
                    + " are lost or damaged. The best that are left are on " + CompleteLogs.among(intact) + ".");
        } else if (intact.isEmpty()) {
            complete = replicas.stream().filter(id -> !unsure.contains(id)).toList();
        } else {
            complete = replicas.stream()
                    .filter(CompleteLogs.among(intact)::contains)
                    .toList();
        }
        int epoch = leap.epoch(Math.max(
                old == null ? 0 : Math.max(old.leaderEpoch(), old.partitionEpoch()),
                logs.values().stream().mapToInt(Inventory.Log::lastEpoch).max().orElse(0)));
        return new Partition(index, replicas, List.of(), complete, Partition.NO_LEADER, epoch, epoch, minIsr);
    }

    /** A partition that is newer than the metadata and was never written to goes where its topic's last one is. */
    private List<Integer> holders(Topic topic, Map<Integer, Inventory.Log> logs) {
        return List.copyOf((logs.isEmpty() ? held.getOrDefault(highest.get(topic.id()), logs) : logs).keySet());
    }
}
