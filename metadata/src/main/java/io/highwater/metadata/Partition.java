package io.highwater.metadata;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the controller has decided about one partition.
 *
 * @param replicas the assigned replicas, the preferred leader first
 * @param elr replicas outside the ISR that are known to hold everything committed
 * @param leader a broker id, or {@link #NO_LEADER}
 * @param leaderEpoch rises whenever the leader changes or must forget what it knew of its followers
 * @param partitionEpoch rises with every change to this record
 * @param minIsr kept here, under the partition epoch, so that leader and controller never disagree on it
 * @param wantedLeader the ISR member that an operator asked for. The leader hands over to it without delay. The wish
 *     ends when that broker leaves the ISR or, if it is the first replica, once it leads
 * @param lastChange null if nothing has changed since the partition was created
 */
public record Partition(
        int index,
        List<Integer> replicas,
        List<Integer> isr,
        List<Integer> elr,
        int leader,
        int leaderEpoch,
        int partitionEpoch,
        int minIsr,
        @Nullable Integer wantedLeader,
        @Nullable LastChange lastChange) {

    public static final int NO_LEADER = -1;

    public Partition {
        replicas = List.copyOf(replicas);
        isr = List.copyOf(isr);
        elr = List.copyOf(elr);
    }

    /** A partition that has not changed since it was created. */
    public Partition(
            int index,
            List<Integer> replicas,
            List<Integer> isr,
            List<Integer> elr,
            int leader,
            int leaderEpoch,
            int partitionEpoch,
            int minIsr) {
        this(index, replicas, isr, elr, leader, leaderEpoch, partitionEpoch, minIsr, null, null);
    }

    /** @param timeMillis by the controller's wall clock */
    public record LastChange(long timeMillis, ChangeReason reason) {}

    public Partition withLastChange(LastChange change) {
        return new Partition(
                index, replicas, isr, elr, leader, leaderEpoch, partitionEpoch, minIsr, wantedLeader, change);
    }

    /** The replica that ought to lead whenever it is in sync. */
    public int preferredLeader() {
        return wantedLeader == null ? replicas.get(0) : wantedLeader;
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
