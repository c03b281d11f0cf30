package io.highwater.broker.replication;

import io.highwater.metadata.Broker;
import io.highwater.metadata.ChangeReason;
import io.highwater.metadata.Partition;
import org.jspecify.annotations.Nullable;

/**
 * A planned change of leader, for a broker that is stopping or to return to the preferred replica. Appends pause until
 * the successor has the whole log, so that nothing is lost, acks=1 included.
 */
final class Handover {
    private static final long LONGEST_PAUSE_MILLIS = 1_000;
    private static final long NEXT_ATTEMPT_MILLIS = 30_000;

    private final ShardContext shard;
    private final IsrRule rule;
    private final Proposer proposer;
    private final Cooldown cooldown;
    private final Progress leader;
    private final Progress preferred;
    private boolean paused;
    private long pausedMillis;
    private long notBeforeMillis;

    Handover(
            ShardContext shard,
            IsrRule rule,
            Proposer proposer,
            Cooldown cooldown,
            Progress leader,
            Progress preferred) {
        this.shard = shard;
        this.rule = rule;
        this.proposer = proposer;
        this.cooldown = cooldown;
        this.leader = leader;
        this.preferred = preferred;
    }

    boolean paused() {
        return paused;
    }

    /** Whether another replica should lead, now or once it has proved itself. */
    boolean wanted() {
        return (stopping() || (preferred != leader && preferred.inIsr())) && successor() != null;
    }

    /** @param answered whether every append so far has had its acknowledgement */
    void advance(Partition partition, long endOffset, boolean answered) {
        long nowMillis = shard.nowMillis();
        Progress successor = wanted() ? successor() : null;
        boolean stuck = successor == null || proposer.withdrawing() || nowMillis - pausedMillis > LONGEST_PAUSE_MILLIS;
        if (paused && stuck && !stopping()) {
            abandon();
            return;
        }
        if (successor == null) {
            paused = false;
            return;
        }
        if (!paused && (stopping() || due(nowMillis))) {
            paused = true;
            pausedMillis = nowMillis;
        }
        if (paused && answered && !proposer.busy() && successor.position() >= endOffset) {
            cooldown.handingOver(successor, partition.leaderEpoch(), nowMillis);
            proposer.propose(
                    partition,
                    stopping()
                            ? rule.change(
                                    replica -> replica.inIsr() && replica != leader,
                                    successor,
                                    ChangeReason.BROKER_STOPPING)
                            : rule.change(Progress::inIsr, successor, ChangeReason.PREFERRED_LEADER));
        }
    }

    private void abandon() {
        paused = false;
        notBeforeMillis = shard.nowMillis() + NEXT_ATTEMPT_MILLIS;
        if (proposer.handingOver()) {
            proposer.withdraw();
        }
    }

    private boolean due(long nowMillis) {
        return nowMillis >= notBeforeMillis
                && !proposer.busy()
                && nowMillis - preferred.standingSinceMillis()
                        >= cooldown.stretch(shard.limits.preferredLeaderMillis(), preferred, nowMillis)
                && preferred.keepsUp(shard.limits.timelyMillis(), nowMillis);
    }

    private @Nullable Progress successor() {
        Progress successor = rule.successor();
        return stopping() || successor == preferred ? successor : null;
    }

    private boolean stopping() {
        return shard.self().state() == Broker.State.STOPPING;
    }
}
