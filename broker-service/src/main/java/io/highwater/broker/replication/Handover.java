package io.highwater.broker.replication;

import io.highwater.metadata.Broker;
import io.highwater.metadata.ChangeReason;
import io.highwater.metadata.Partition;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A planned change of leader: for a broker that is stopping, whose disk is nearly full or has a flaw, on request, or to return to the preferred replica. Appends
 * pause until the successor has the whole log, so that nothing is lost, acks=1 included.
 */
final class Handover {
    private static final long LONGEST_PAUSE_MILLIS = 1_000;
    private static final long NEXT_ATTEMPT_MILLIS = 30_000;

    private final ShardContext shard;
    private final IsrRule rule;
    private final Proposer proposer;
    private final Cooldown cooldown;
    private final Progress leader;
    private @Nullable Integer requested;
    private boolean flawed;
    private boolean paused;
    private long pausedMillis;
    private long notBeforeMillis;
    private int proposedInPartitionEpoch = -1;

    Handover(ShardContext shard, IsrRule rule, Proposer proposer, Cooldown cooldown, Progress leader) {
        this.shard = shard;
        this.rule = rule;
        this.proposer = proposer;
        this.cooldown = cooldown;
        this.leader = leader;
    }

    boolean paused() {
        return paused;
    }

    /** The log is to be repaired, which takes the replica out of the ISR. */
    void yieldForRepair() {
        flawed = true;
    }

    private boolean yields(Partition partition) {
        return flawed && RepairRule.canSpare(partition, shard.brokerId);
    }

    /** Whether the controller may have granted a handover, even one that this leader has given up on. */
    boolean undecided(Partition partition) {
        return partition.partitionEpoch() == proposedInPartitionEpoch;
    }

    /** Whether another replica should lead, now or once it has proved itself. */
    boolean wanted(Partition partition) {
        return successor(partition) != null;
    }

    /** @param answered whether every append so far has had its acknowledgement */
    void advance(Partition partition, long endOffset, boolean answered) {
        long nowMillis = shard.nowMillis();
        if (!Objects.equals(partition.wantedLeader(), requested)) {
            // A new request does not pay for an earlier attempt that failed.
            requested = partition.wantedLeader();
            notBeforeMillis = 0;
        }
        Progress successor = successor(partition);
        boolean stuck = successor == null || proposer.withdrawing() || nowMillis - pausedMillis > LONGEST_PAUSE_MILLIS;
        if (paused && stuck && !stopping()) {
            abandon();
            return;
        }
        if (successor == null) {
            paused = false;
            return;
        }
        if (!paused && (stopping() || due(successor, partition, nowMillis))) {
            paused = true;
            pausedMillis = nowMillis;
        }
        if (paused && answered && !proposer.busy() && successor.position() >= endOffset) {
            proposedInPartitionEpoch = partition.partitionEpoch();
            proposer.propose(partition, changeTo(successor, partition));
        }
    }

    private IsrChange changeTo(Progress successor, Partition partition) {
        if (stopping()) {
            return rule.change(
                    replica -> replica.inIsr() && replica != leader, successor, ChangeReason.BROKER_STOPPING);
        }
        if (rule.space().relieves(successor, partition)) {
            return rule.change(Progress::inIsr, successor, ChangeReason.LEADER_DISK_FULL);
        }
        if (yields(partition)) {
            return rule.change(Progress::inIsr, successor, ChangeReason.REPLICA_DAMAGED);
        }
        if (requested != null) {
            boolean leaving = !partition.targetReplicas().contains(shard.brokerId);
            return rule.change(
                    Progress::inIsr, successor, leaving ? ChangeReason.MOVE_HANDOVER : ChangeReason.ELECTION_REQUESTED);
        }
        cooldown.handingOver(successor, partition.leaderEpoch(), shard.nowMillis());
        return rule.change(Progress::inIsr, successor, ChangeReason.PREFERRED_LEADER);
    }

    private void abandon() {
        paused = false;
        notBeforeMillis = shard.nowMillis() + NEXT_ATTEMPT_MILLIS;
        if (proposer.handingOver()) {
            proposer.withdraw();
        }
    }

    private boolean due(Progress successor, Partition partition, long nowMillis) {
        boolean urgent = requested != null || yields(partition) || rule.space().relieves(successor, partition);
        long proofMillis = urgent ? 0 : cooldown.stretch(shard.limits.preferredLeaderMillis(), successor, nowMillis);
        return nowMillis >= notBeforeMillis
                && !proposer.busy()
                && nowMillis - successor.standingSinceMillis() >= proofMillis
                && successor.keepsUp(shard.limits.timelyMillis(), nowMillis);
    }

    private @Nullable Progress successor(Partition partition) {
        Progress relief = rule.relief(partition);
        if (relief != null) {
            return relief;
        }
        Progress preferred = rule.candidate(partition.preferredLeader());
        boolean leaving = !partition.targetReplicas().contains(shard.brokerId);
        if (preferred != null && !leaving && rule.space().worseOff(preferred)) {
            preferred = null;
        }
        return preferred == null && (stopping() || yields(partition)) ? rule.successor() : preferred;
    }

    private boolean stopping() {
        return shard.self().state() == Broker.State.STOPPING;
    }
}
