package io.highwater.broker.replication;

import io.highwater.broker.replication.Progress.Standing;
import io.highwater.metadata.Broker;
import io.highwater.metadata.ChangeReason;
import io.highwater.metadata.Partition;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The ISR rule: who is to join, who is to leave, and when the leader itself is the one that should go. */
final class IsrRule {
    private final ShardContext shard;
    private final List<Progress> replicas;
    private final Progress leader;
    private final SpaceRule space;
    private final long epochStartOffset;

    /** @param replicas all of them, in order of preference */
    IsrRule(ShardContext shard, List<Progress> replicas, Progress leader, long epochStartOffset) {
        this.shard = shard;
        this.replicas = replicas;
        this.leader = leader;
        space = new SpaceRule(shard, replicas);
        this.epochStartOffset = epochStartOffset;
    }

    /**
     * Adds a follower that holds all that is committed. The high watermark alone does not show that: a new leader's can
     * be behind its predecessor's, and only the start of its epoch is sure to be past both.
     */
    @Nullable
    IsrChange admission(Progress follower, Partition partition, long highWatermark) {
        long nowMillis = shard.nowMillis();
        boolean onProbation = follower.probation().running(nowMillis) && !partition.underMinIsr();
        if (follower.inIsr() || onProbation || !eligible(follower) || follower.position() < epochStartOffset) {
            return null;
        }
        if (follower.startOffset() < leader.startOffset()) {
            // If it were elected, deleted records would be back.
            return null;
        }
        if (follower.position() >= highWatermark) {
            return change(replica -> replica.inIsr() || replica == follower, leader, ChangeReason.FOLLOWER_CAUGHT_UP);
        }
        if (follower.keepsUp(shard.limits.timelyMillis(), nowMillis)) {
            follower.setStanding(Standing.CLOSING_IN, nowMillis);
        }
        return null;
    }

    /** Stops waiting for an outsider that turns out to be late after all. */
    void reviewOutsider(Progress follower) {
        long nowMillis = shard.nowMillis();
        long timelyMillis = shard.limits.timelyMillis();
        if (follower.standing() == Standing.CLOSING_IN && nowMillis - follower.standingSinceMillis() > timelyMillis) {
            follower.setStanding(Standing.OUTSIDE, nowMillis);
            follower.probation().begin(nowMillis);
        } else if (!follower.keepsUp(timelyMillis, nowMillis)) {
            follower.probation().restart(nowMillis);
        }
    }

    /** Removes whoever holds up commits. Called once a tick. */
    @Nullable
    IsrChange removal(Partition partition, long highWatermark, long endOffset, long elapsedMillis) {
        Progress full = space.fullFollower(partition, endOffset);
        if (full != null) {
            return without(List.of(full), ChangeReason.FOLLOWER_DISK_FULL);
        }
        int late = 0;
        for (Progress replica : replicas) {
            late += late(replica) ? 1 : 0;
        }
        Progress slow = null;
        for (Progress replica : replicas) {
            // When several are late, the machine or the network is busy, and removing one would gain nothing.
            boolean alone = late == 1 && late(replica) && replica.holdsUp(highWatermark, endOffset);
            if (replica.countSlowAlone(alone, elapsedMillis)
                    >= shard.limits.slowMillis() - shard.limits.timelyMillis()) {
                slow = replica;
            }
        }
        if (late == 0) {
            return null;
        }
        int size = partition.isr().size();
        if (slow != null && size > Math.max(partition.minIsr(), 2)) {
            return slow == leader
                    ? stepDown(ChangeReason.LEADER_DISK_SLOW)
                    : without(List.of(slow), ChangeReason.FOLLOWER_SLOW);
        }
        // Two followers that both fall silent point at the leader, so it goes before it shrinks the ISR to itself.
        boolean cutOff = size > 2
                && !late(leader)
                && lagging(shard.limits.maxLagMillis() / 2).size() == size - 1;
        IsrChange stepDown = cutOff ? stepDown(ChangeReason.LEADER_CUT_OFF) : null;
        if (stepDown != null) {
            return stepDown;
        }
        if (leader.lagMillis(shard.nowMillis()) > shard.limits.maxLagMillis()) {
            return late < size ? stepDown(ChangeReason.LEADER_DISK_SLOW) : null;
        }
        List<Progress> lagging = lagging(shard.limits.maxLagMillis());
        return lagging.isEmpty() ? null : without(lagging, ChangeReason.FOLLOWER_LAGGING);
    }

    /** The most preferred other ISR member that the controller would accept as leader. */
    @Nullable
    Progress successor() {
        return replicas.stream().filter(this::canTakeOver).findFirst().orElse(null);
    }

    /** The most preferred ISR member that could take the writes for which the leader has no space. */
    @Nullable
    Progress relief(Partition partition) {
        for (int i = 0; i < replicas.size(); i++) {
            Progress replica = replicas.get(i);
            if (space.relieves(replica, partition) && canTakeOver(replica)) {
                return replica;
            }
        }
        return null;
    }

    SpaceRule space() {
        return space;
    }

    /** That broker's replica, if it is another ISR member that the controller would accept as leader. */
    @Nullable
    Progress candidate(int brokerId) {
        for (int i = 0; i < replicas.size(); i++) {
            Progress replica = replicas.get(i);
            if (replica.brokerId() == brokerId && canTakeOver(replica)) {
                return replica;
            }
        }
        return null;
    }

    IsrChange change(Predicate<Progress> member, Progress nextLeader, ChangeReason reason) {
        return new IsrChange(replicas.stream().filter(member).toList(), nextLeader.brokerId(), reason);
    }

    private @Nullable IsrChange stepDown(ChangeReason reason) {
        Progress successor = successor();
        return successor == null ? null : change(replica -> replica.inIsr() && replica != leader, successor, reason);
    }

    private IsrChange without(List<Progress> leaving, ChangeReason reason) {
        leaving.forEach(follower -> follower.probation().begin(shard.nowMillis()));
        return change(replica -> replica.inIsr() && !leaving.contains(replica), leader, reason);
    }

    private List<Progress> lagging(long millis) {
        return replicas.stream()
                .filter(replica ->
                        replica != leader && replica.inIsr() && replica.lagMillis(shard.nowMillis()) > millis)
                .toList();
    }

    private boolean late(Progress replica) {
        return replica.inIsr() && replica.lagMillis(shard.nowMillis()) > shard.limits.timelyMillis();
    }

    private boolean canTakeOver(Progress replica) {
        Broker broker = shard.image().broker(replica.brokerId());
        return replica != leader && replica.inIsr() && broker != null && broker.active();
    }

    /** Its position counts only if the process that reported it is the one that is registered now. */
    private boolean eligible(Progress follower) {
        Broker broker = shard.image().broker(follower.brokerId());
        return follower.feed() != null && broker != null && broker.active() && broker.epoch() == follower.brokerEpoch();
    }
}
