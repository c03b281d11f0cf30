package io.highwater.controller.restore;

import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.Move;
import io.highwater.metadata.Partition;
import io.highwater.metadata.PartitionId;
import io.highwater.metadata.Topic;
import io.highwater.metadata.backup.Inventory;
import io.highwater.metadata.settings.TopicSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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
        PartitionId id = new PartitionId(topic.id(), index);
        Map<Integer, Inventory.Log> logs = held.getOrDefault(id, Map.of());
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
        int minIsr = old != null ? old.minIsr() : TopicSettings.minIsr(topic, replicas.size());
        List<Integer> unsure = unsure(old, logs);
        List<Integer> complete = mayAllBeGone(old, minIsr, unsure) ? List.of() : complete(id, replicas, logs);
        if (complete.isEmpty()) {
            Map<Integer, Inventory.Log> intact = new TreeMap<>(logs);
            intact.values().removeIf(Inventory.Log::damaged);
            notes.accept(name + " stays offline until you ask for an unclean election: "
                    + (unsure.isEmpty()
                            ? "it had no complete copy"
                            : "its copies on " + unsure + " are lost or damaged")
                    + ". The best that are left are on " + CompleteLogs.among(intact) + ".");
        }
        int epoch = leap.epoch(Math.max(
                old == null ? 0 : Math.max(old.leaderEpoch(), old.partitionEpoch()),
                logs.values().stream().mapToInt(Inventory.Log::lastEpoch).max().orElse(0)));
        // Without its move it would keep both the old and the new replicas, and the min ISR of the old. A log on
        // another broker shows that the move is out of date.
        Move move = old != null && replicas.equals(old.replicas()) ? old.move() : null;
        return new Partition(index, replicas, List.of(), complete, Partition.NO_LEADER, epoch, epoch, minIsr)
                .withMove(move);
    }

    /** The brokers that may have lost records of it. One that is newer than the metadata may have been on any. */
    private List<Integer> unsure(@Nullable Partition old, Map<Integer, Inventory.Log> logs) {
        return Stream.concat(
                        doubtful.stream()
                                .filter(id -> old == null || old.replicas().contains(id) || logs.containsKey(id)),
                        logs.keySet().stream()
                                .filter(id ->
                                        Objects.requireNonNull(logs.get(id)).damaged()))
                .distinct()
                .sorted()
                .toList();
    }

    /**
     * Each commit is on min ISR replicas, so with fewer than that in doubt, a complete copy is among the rest. That does
     * not hold once an earlier loss, or a raised min ISR, has left fewer complete copies than that.
     */
    private static boolean mayAllBeGone(@Nullable Partition old, int minIsr, List<Integer> unsure) {
        return unsure.size() >= minIsr
                || (old != null && unsure.containsAll(old.isr()) && unsure.containsAll(old.elr()));
    }

    private List<Integer> complete(PartitionId id, List<Integer> replicas, Map<Integer, Inventory.Log> logs) {
        Map<Integer, Inventory.Log> copies = new TreeMap<>(logs);
        // A log is on no disk until it has been written to.
        replicas.stream()
                .filter(broker -> !doubtful.contains(broker))
                .forEach(broker -> copies.putIfAbsent(broker, Inventory.Log.empty(id)));
        return replicas.stream().filter(CompleteLogs.among(copies)::contains).toList();
    }

    /** A partition that is newer than the metadata and was never written to goes where its topic's last one is. */
    private List<Integer> holders(Topic topic, Map<Integer, Inventory.Log> logs) {
        return List.copyOf((logs.isEmpty() ? held.getOrDefault(highest.get(topic.id()), logs) : logs).keySet());
    }
}
