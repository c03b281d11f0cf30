package io.highwater.broker.groups.consumer;

import io.highwater.broker.coordinator.FieldReader;
import io.highwater.broker.coordinator.FieldWriter;
import io.highwater.metadata.PartitionId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The partitions that a member may be consuming, each with the epoch in which it got it, and the rule by which it moves
 * towards its target: first give up, then take. Its epoch rises whenever it has given something up, so a commit that
 * was sent before can be told from one sent after. The maps never change.
 *
 * @param previousEpoch what the member still believes if it missed the last reply
 * @param revoking what it has been told to give up, and has not yet said that it has
 */
record Holding(int epoch, int previousEpoch, Map<PartitionId, Integer> assigned, Map<PartitionId, Integer> revoking) {
    static final Holding NONE = new Holding(Heartbeat.JOINING, Heartbeat.JOINING, Map.of(), Map.of());

    /** A target changes only with the epoch, and a member that has reached the epoch has nothing outside its target. */
    boolean hasReached(Set<PartitionId> target, int targetEpoch) {
        return epoch == targetEpoch && assigned.size() == target.size();
    }

    /**
     * The next step, for a member that has given up all that it was told to.
     *
     * @param believedEpoch the one in its heartbeat
     * @param taken whether a partition is still held by anyone, this member included
     */
    Holding towards(Set<PartitionId> target, int targetEpoch, int believedEpoch, Predicate<PartitionId> taken) {
        Map<PartitionId, Integer> kept = new HashMap<>();
        Map<PartitionId, Integer> surplus = new HashMap<>();
        assigned.forEach((partition, since) -> (target.contains(partition) ? kept : surplus).put(partition, since));
        if (!surplus.isEmpty()) {
            return at(revoking.isEmpty() ? epoch : epoch + 1, believedEpoch, kept, surplus);
        }
        for (PartitionId partition : target) {
            if (!taken.test(partition)) {
                kept.put(partition, targetEpoch);
            }
        }
        return at(targetEpoch, believedEpoch, kept, Map.of());
    }

    /** For a member that is known to consume nothing: it keeps its claim to what is still its target, and no more. */
    Holding idle(int idleEpoch, Set<PartitionId> target) {
        Map<PartitionId, Integer> kept = new HashMap<>(assigned);
        kept.keySet().retainAll(target);
        return new Holding(idleEpoch, idleEpoch, kept, Map.of());
    }

    boolean holds(PartitionId partition) {
        return assigned.containsKey(partition) || revoking.containsKey(partition);
    }

    boolean hasHeldSince(PartitionId partition, int olderEpoch) {
        return assigned.getOrDefault(partition, revoking.getOrDefault(partition, Integer.MAX_VALUE)) <= olderEpoch;
    }

    Stream<PartitionId> partitions() {
        return Stream.concat(assigned.keySet().stream(), revoking.keySet().stream());
    }

    byte[] encode() {
        FieldWriter out = new FieldWriter().number(epoch).number(previousEpoch);
        for (Map<PartitionId, Integer> partitions : List.of(assigned, revoking)) {
            var byTopic = partitions.entrySet().stream()
                    .collect(Collectors.groupingBy(entry -> entry.getKey().topicId()));
            out.list(
                    byTopic.entrySet(),
                    topic -> out.id(topic.getKey())
                            .list(
                                    topic.getValue(),
                                    entry -> out.number(entry.getKey().index()).number(entry.getValue())));
        }
        return out.toBytes();
    }

    static Holding decode(byte[] stored) {
        FieldReader in = new FieldReader(stored);
        return new Holding(in.integer(), in.integer(), readPartitions(in), readPartitions(in));
    }

    private static Map<PartitionId, Integer> readPartitions(FieldReader in) {
        Map<PartitionId, Integer> partitions = new HashMap<>();
        for (int topics = in.integer(); topics > 0; topics--) {
            UUID topic = in.id();
            for (int left = in.integer(); left > 0; left--) {
                partitions.put(new PartitionId(topic, in.integer()), in.integer());
            }
        }
        return partitions;
    }

    private Holding at(
            int nextEpoch, int believedEpoch, Map<PartitionId, Integer> kept, Map<PartitionId, Integer> surplus) {
        return new Holding(nextEpoch, nextEpoch == epoch ? previousEpoch : believedEpoch, kept, surplus);
    }
}
