package io.highwater.systemtests.simulation;

import io.highwater.metadata.Change;
import io.highwater.metadata.ChangeSet;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.Partition;
import io.highwater.metadata.PartitionId;
import io.highwater.metadata.Topic;
import io.highwater.metadata.settings.TopicSettings;
import io.highwater.storage.Appended;
import io.highwater.storage.PartitionLog;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Checks after every step of a broker's loop, and every commit of the controller, that:
 *
 * <ol>
 *   <li>every replica that may be elected holds every committed record;
 *   <li>two batches of the same partition, leader epoch and offset are the same batch;
 *   <li>a record that was acknowledged under acks=all, or shown to a consumer, keeps its offset and content, until
 *       a deletion, retention or compaction may remove it;
 *   <li>log start, high watermark and log end are in that order on every replica;
 *   <li>an idempotent batch is stored at most once, and in sequence;
 *   <li>no replica that may be elected starts below a deletion that was confirmed;
 *   <li>a move removes an ISR member only once every new replica is in the ISR, and never to below min ISR.
 * </ol>
 *
 * <p>It looks only at what changed, so a step costs the same however long the logs are.
 */
final class Invariants {
    private final Trace trace;
    private final Scheduler clock;
    private final Map<PartitionId, Watched> partitions = new LinkedHashMap<>();
    private final Map<Integer, UUID> directories = new HashMap<>();
    private final Map<Integer, Long> restoredInEpoch = new HashMap<>();
    private final List<Runnable> afterStep = new ArrayList<>();
    private ClusterImage image = ClusterImage.EMPTY;

    private record Watched(History history, Map<Integer, WatchedReplica> replicas) {}

    Invariants(Trace trace, Scheduler clock) {
        this.clock = clock;
        this.trace = trace;
    }

    void committed(ChangeSet entry, ClusterImage next) {
        requireSafeRemovals(entry);
        image = next;
        for (Change change : entry.changes()) {
            if (change instanceof Change.TopicCreated created) {
                created.topic().partitions().forEach(partition -> watch(created.topic(), partition));
            }
        }
        partitions.keySet().removeIf(id -> image.partition(id) == null);
        partitions.forEach(
                (id, watched) -> watched.history().removals.changeTo(TopicSettings.of(image.topic(id.topicId()))));
        partitions.forEach(this::requireElectableComplete);
    }

    /** One of the broker's loops has taken a step. */
    void observe(int brokerId, Collection<PartitionLog> logs) {
        for (PartitionLog log : logs) {
            Watched watched = partitions.get(log.partition());
            if (watched != null && watched.replicas().get(brokerId).observe(log)) {
                requireElectableComplete(log.partition(), watched);
            }
        }
        afterStep.forEach(Runnable::run);
        afterStep.clear();
    }

    void recovered(int brokerId, UUID directoryId, List<PartitionLog> logs) {
        UUID before = directories.put(brokerId, directoryId);
        if (before != null && !before.equals(directoryId)) {
            throw new Violation(null, "broker %d has a new directory id, though nothing wiped its disk", brokerId);
        }
        partitions.forEach((id, watched) -> {
            WatchedReplica replica = watched.replicas().get(brokerId);
            if (replica != null) {
                replica.recovered(logs.stream()
                        .filter(log -> log.partition().equals(id))
                        .findFirst()
                        .orElse(null));
                requireElectableComplete(id, watched);
            }
        });
    }

    /** The broker has deleted its log. */
    void dropped(int brokerId, PartitionId partition) {
        Watched watched = partitions.get(partition);
        if (watched != null) {
            watched.replicas().get(brokerId).dropped();
            requireElectableComplete(partition, watched);
        }
    }

    /** Ends the checks on a partition whose owner is about to accept loss. */
    void waive(PartitionId partition) {
        partitions.remove(partition);
    }

    void wiped(int brokerId) {
        directories.remove(brokerId);
    }

    void restored(int brokerId) {
        restoredInEpoch.put(brokerId, image.broker(brokerId).epoch());
    }

    WatchedReplica replica(PartitionId partition, int brokerId) {
        return partitions.get(partition).replicas().get(brokerId);
    }

    /**
     * Whether the broker's copy may be destroyed. Commits need min ISR copies, so while fewer than that are lost, the ISR
     * or the ELR keeps an intact one, provided that it has one now.
     */
    boolean canSpare(int brokerId, PartitionId id) {
        Partition partition = image.partition(id);
        if (!partition.replicas().contains(brokerId)) {
            return true;
        }
        Map<Integer, WatchedReplica> replicas = partitions.get(id).replicas();
        List<Integer> intact = partition.replicas().stream()
                .filter(other -> other != brokerId
                        && hasItsDisk(other)
                        && !replicas.get(other).maySpoil())
                .toList();
        // A move may bring back a replica that still has its old files.
        long spoiledElsewhere = replicas.entrySet().stream()
                .filter(other -> !partition.replicas().contains(other.getKey())
                        && other.getValue().maySpoil())
                .count();
        return !replicas.get(brokerId).spoiled()
                && partition.replicas().size() - intact.size() + spoiledElsewhere < partition.minIsr()
                && intact.stream().anyMatch(other -> electable(partition, other));
    }

    /** Called within a step, and checked at its end. */
    void acknowledged(int brokerId, Write write, Appended appended) {
        Watched watched = partitions.get(write.partition());
        if (watched != null) {
            afterStep.add(() -> watched.replicas().get(brokerId).acknowledged(write, appended));
        }
    }

    /** Called within a step, and checked at its end. */
    void shown(int brokerId, PartitionId partition, List<Batch> batches) {
        Watched watched = partitions.get(partition);
        if (watched != null) {
            afterStep.add(() -> batches.forEach(batch -> watched.history().shown(brokerId, batch)));
        }
    }

    /** Null for a partition that is no longer checked. */
    @Nullable
    History history(PartitionId partition) {
        Watched watched = partitions.get(partition);
        return watched == null ? null : watched.history();
    }

    /** Called within a step, and checked at its end. */
    void deleted(PartitionId partition, long lowWatermark) {
        Watched watched = partitions.get(partition);
        if (watched != null) {
            afterStep.add(() -> {
                watched.history().removals.confirmed(lowWatermark);
                requireElectableComplete(partition, watched);
            });
        }
    }

    private void watch(Topic topic, Partition partition) {
        PartitionId id = new PartitionId(topic.id(), partition.index());
        Watched watched =
                new Watched(new History(id, new Removals(id, TopicSettings.of(topic), clock)), new TreeMap<>());
        image.brokers()
                .keySet()
                .forEach(brokerId ->
                        watched.replicas().put(brokerId, new WatchedReplica(id, brokerId, watched.history(), trace)));
        partitions.put(id, watched);
    }

    private void requireSafeRemovals(ChangeSet entry) {
        Map<PartitionId, Partition> latest = new HashMap<>();
        for (Change change : entry.changes()) {
            if (change instanceof Change.PartitionChanged changed) {
                Partition now = changed.partition();
                PartitionId id = new PartitionId(changed.topicId(), now.index());
                Partition before = latest.getOrDefault(id, image.partition(id));
                latest.put(id, now);
                if (before != null
                        && !now.replicas().containsAll(before.isr())
                        && (now.underMinIsr()
                                || !now.isr().containsAll(before.move().adding()))) {
                    throw new Violation(id, "the controller removed a replica too early: %s became %s", before, now);
                }
            }
        }
    }

    private void requireElectableComplete(PartitionId id, Watched watched) {
        Partition partition = image.partition(id);
        watched.replicas().forEach((brokerId, replica) -> {
            if (electable(partition, brokerId) && hasItsDisk(brokerId) && !awaitsComparison(partition, brokerId)) {
                replica.requireComplete();
            }
        });
    }

    private static boolean electable(Partition partition, int brokerId) {
        return partition.leader() == brokerId
                || partition.isr().contains(brokerId)
                || partition.elr().contains(brokerId);
    }

    /** A restored disk may lack records while it is in the ELR, but not once its new process is in the ISR. */
    private boolean awaitsComparison(Partition partition, int brokerId) {
        Long oldEpoch = restoredInEpoch.get(brokerId);
        return oldEpoch != null
                && (image.broker(brokerId).epoch() == oldEpoch
                        || !partition.isr().contains(brokerId));
    }

    /** False from a wipe until the controller has heard of it. */
    private boolean hasItsDisk(int brokerId) {
        return image.broker(brokerId).directoryId().equals(directories.get(brokerId));
    }
}
