package io.highwater.controller.elections;

import io.highwater.metadata.Broker;
import io.highwater.metadata.Change;
import io.highwater.metadata.ChangeReason;
import io.highwater.metadata.Partition;
import io.highwater.metadata.Topic;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The election rule: how one partition's leader, ISR, ELR and epochs follow from a change in its replicas. */
public final class Election {
    private final Map<Integer, Broker> brokers;

    /** @param brokers as they will be once the change is committed */
    public Election(Map<Integer, Broker> brokers) {
        this.brokers = brokers;
    }

    /** New partitions on these replicas, numbered from an index on. */
    public List<Partition> first(int firstIndex, List<List<Integer>> replicas, int minIsr) {
        return IntStream.range(0, replicas.size())
                .mapToObj(place -> firstState(firstIndex + place, replicas.get(place), minIsr))
                .toList();
    }

    /** A new partition's log is empty, so every replica holds all that is committed. */
    private Partition firstState(int index, List<Integer> replicas, int minIsr) {
        List<Integer> active = keep(replicas, this::active);
        List<Integer> isr = active.isEmpty() ? keep(replicas, this::live) : active;
        List<Integer> elr = isr.size() < minIsr ? keep(replicas, id -> !isr.contains(id)) : List.of();
        return new Partition(index, replicas, isr, elr, best(isr), 0, 0, minIsr);
    }

    /**
     * Drops fenced brokers from the ISR and finds a leader among the rest. An empty ISR is left to {@link Vacancies}.
     *
     * @param lost replicas that may have lost committed records
     * @param newLeaderEpoch raises the leader epoch even if the leader stays
     * @return null if the partition stays as it is
     */
    Change.@Nullable PartitionChanged settle(
            Topic topic, Partition old, Set<Integer> lost, boolean newLeaderEpoch, ChangeReason reason) {
        List<Integer> isr = keep(old.isr(), id -> live(id) && !lost.contains(id));
        List<Integer> complete = keep(complete(old), id -> !lost.contains(id));
        int leader = isr.contains(old.leader()) ? old.leader() : best(isr);
        Partition next = next(old, isr, complete, leader, newLeaderEpoch);
        boolean same = next.leaderEpoch() == old.leaderEpoch()
                && next.isr().equals(old.isr())
                && next.elr().equals(old.elr());
        return same ? null : new Change.PartitionChanged(topic.id(), next, reason);
    }

    /** The partition under an ISR and a leader that its present leader chose. */
    static Partition granted(Partition old, Collection<Integer> isr, int leader) {
        return next(old, keep(old.replicas(), isr::contains), complete(old), leader, false);
    }

    /** The partition under a leader that may lack committed records. Its log is now the truth, so the ELR is void. */
    static Partition unclean(Partition old, int leader) {
        return next(old, List.of(leader), List.of(), leader, true);
    }

    /**
     * The partition under another min ISR. Its leader may now commit without the ELR, which is therefore void. Without a
     * leader the ELR stays: it is all that can be elected, and whoever is elected starts from this record.
     */
    static Partition withMinIsr(Partition old, int minIsr) {
        return new Partition(
                old.index(),
                old.replicas(),
                old.isr(),
                old.offline() ? old.elr() : List.of(),
                old.leader(),
                old.leaderEpoch(),
                old.partitionEpoch() + 1,
                minIsr,
                old.wantedLeader(),
                old.lastChange(),
                old.move());
    }

    /**
     * The partition on other replicas, among which its leader must be. A removal raises the leader epoch: the replica
     * may be added again, empty, and the leader must not readmit it on a position that it remembers.
     */
    public static Partition withReplicas(Partition old, List<Integer> replicas, int minIsr) {
        List<Integer> elr =
                minIsr == old.minIsr() ? old.elr() : withMinIsr(old, minIsr).elr();
        Integer wanted = old.wantedLeader();
        return new Partition(
                old.index(),
                replicas,
                keep(replicas, old.isr()::contains),
                keep(replicas, elr::contains),
                old.leader(),
                old.leaderEpoch() + (replicas.containsAll(old.replicas()) ? 0 : 1),
                old.partitionEpoch() + 1,
                minIsr,
                wanted != null && replicas.contains(wanted) ? wanted : null,
                old.lastChange(),
                old.move());
    }

    /** The partition with its first replica as the preferred leader. */
    public static Partition withoutWish(Partition old) {
        return old.wantedLeader() == null ? old : next(old, old.isr(), complete(old), old.leader(), false, null);
    }

    /** The partition with a wish for a leader, which its present leader carries out. */
    public static Partition wanting(Partition old, int wanted) {
        return next(old, old.isr(), complete(old), old.leader(), false, wanted);
    }

    private static Partition next(
            Partition old, List<Integer> isr, List<Integer> complete, int leader, boolean newLeaderEpoch) {
        return next(old, isr, complete, leader, newLeaderEpoch, old.wantedLeader());
    }

    /**
     * Below min ISR the high watermark stands still, so whoever held all committed records goes on holding them: that
     * is the ELR. From min ISR on, records commit without those replicas.
     */
    private static Partition next(
            Partition old,
            List<Integer> isr,
            List<Integer> complete,
            int leader,
            boolean newLeaderEpoch,
            @Nullable Integer wanted) {
        List<Integer> elr = isr.size() < old.minIsr() ? keep(complete, id -> !isr.contains(id)) : List.of();
        int leaderEpoch = old.leaderEpoch() + (newLeaderEpoch || leader != old.leader() ? 1 : 0);
        boolean wishStands = wanted != null
                && isr.contains(wanted)
                && !(wanted == leader && leader == old.replicas().get(0));
        return new Partition(
                old.index(),
                old.replicas(),
                isr,
                elr,
                leader,
                leaderEpoch,
                old.partitionEpoch() + 1,
                old.minIsr(),
                wishStands ? wanted : null,
                old.lastChange(),
                old.move());
    }

    private static List<Integer> complete(Partition partition) {
        return keep(
                partition.replicas(),
                id -> partition.isr().contains(id) || partition.elr().contains(id));
    }

    /** The first in replica order, which placement varies so that a failed broker's load spreads. */
    private int best(List<Integer> candidates) {
        return candidates.stream()
                .filter(this::active)
                .findFirst()
                .or(() -> candidates.stream().filter(this::live).findFirst())
                .orElse(Partition.NO_LEADER);
    }

    private boolean live(int id) {
        Broker broker = brokers.get(id);
        return broker != null && broker.live();
    }

    private boolean active(int id) {
        Broker broker = brokers.get(id);
        return broker != null && broker.active();
    }

    private static List<Integer> keep(List<Integer> ids, Predicate<Integer> test) {
        return ids.stream().filter(test).toList();
    }
}
