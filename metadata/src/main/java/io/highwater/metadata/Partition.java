package io.highwater.metadata;

import java.util.List;

/**
 * What the controller has decided about one partition.
 *
 * @param replicas the assigned replicas, the preferred leader first
 * @param elr replicas outside the ISR that are known to hold everything committed
 * @param leader a broker id, or {@link #NO_LEADER}
 * @param leaderEpoch rises whenever the leader changes or must forget what it knew of its followers
 * @param partitionEpoch rises with every change to this record
 * @param minIsr kept here, under the partition epoch, so that leader and controller never disagree on it
 */
public record Partition(
        int index,
        List<Integer> replicas,
        List<Integer> isr,
        List<Integer> elr,
        int leader,
        int leaderEpoch,
        int partitionEpoch,
        int minIsr) {

    public static final int NO_LEADER = -1;

    public Partition {
        replicas = List.copyOf(replicas);
        isr = List.copyOf(isr);
        elr = List.copyOf(elr);
    }

    public boolean offline() {
        return leader == NO_LEADER;
    }

    public boolean underReplicated() {
        return isr.size() < replicas.size();
    }

    public boolean underMinIsr() {
        return isr.size() < minIsr;
    }

    /** The assigned replicas that are not in the ISR. */
    public List<Integer> osr() {
        return replicas.stream().filter(replica -> !isr.contains(replica)).toList();
    }
}
