package io.highwater.systemtests.simulation;

import io.highwater.broker.replication.PartitionLeader;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.Partition;
import io.highwater.metadata.PartitionId;
import io.highwater.metadata.command.Command;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Breaks things at random. Each run draws a few kinds of fault, so that rare combinations get runs to themselves. */
final class Faults {
    private final Cluster cluster;
    private final Scheduler scheduler;
    private final Workload workload;
    private final List<Runnable> kinds = new ArrayList<>();
    private final Moves moves;
    private long calmMillis;

    Faults(Cluster cluster, Workload workload) {
        this.cluster = cluster;
        this.workload = workload;
        scheduler = cluster.scheduler;
        Runnable wipe = this::wipe;
        Runnable flipBit = this::flipBit;
        List<Runnable> all = List.of(
                () -> takeDown(victim(), Machine::kill),
                () -> takeDown(victim(), Machine::cutPower),
                () -> takeDown(victim(), Machine::cutPowerWhileWriting),
                () -> takeDown(victim(), Machine::stop),
                () -> cluster.machines.forEach(machine -> takeDown(machine, Machine::cutPower)),
                this::blackOut,
                wipe,
                flipBit,
                () -> hold(victim().paused),
                () -> hold(victim().slowDisk),
                () -> hold(victim().hungDisk),
                () -> hold(victim().staleMetadata),
                () -> onLink(cluster.network::cut),
                () -> onLink(cluster.network::congestion),
                () -> isolate(victim().id, scheduler.between(0, 1), spell()),
                this::resetStreams,
                this::failOverController,
                () -> hold(cluster.controller.slowLog),
                () -> hold(cluster.calls.unreliable),
                () -> hold(cluster.calls.proposalsDelayed),
                () -> hold(cluster.calls.proposalsUnanswered),
                this::duel,
                this::requestLeader,
                workload::recreateTopic);
        for (int count = scheduler.between(2, 12); count > 0; count--) {
            kinds.add(scheduler.oneOf(all));
        }
        if (scheduler.chance(0.4)) {
            kinds.add(this::deleteRecords);
        }
        if (scheduler.chance(0.2)) {
            kinds.add(this::fillDisks);
        }
        // How many copies may be destroyed depends on min ISR, so it stands still in runs that destroy any.
        boolean destroys = kinds.contains(wipe) || kinds.contains(flipBit);
        if (scheduler.chance(0.3) && !destroys) {
            kinds.add(workload::changeMinIsr);
        }
        moves = new Moves(cluster, !destroys);
        if (scheduler.chance(0.45)) {
            kinds.addAll(Collections.nCopies(1 + kinds.size() / 3, moves::act));
        }
    }

    /** Returns once the last fault has ended. */
    void strikeFor(long millis) {
        long endMillis = scheduler.nowMillis() + millis;
        int longestGapMillis = scheduler.oneOf(List.of(400, 1_000, 2_500));
        while (scheduler.nowMillis() < endMillis) {
            awaitMoment(longestGapMillis);
            scheduler.oneOf(kinds).run();
        }
        while (scheduler.nowMillis() <= calmMillis) {
            scheduler.runFor(calmMillis + 1 - scheduler.nowMillis());
        }
        workload.stop();
        moves.letFinish();
        cluster.trace.note("the faults are over");
    }

    /** Half of the faults follow hard on a decision of the controller, while the brokers disagree about it. */
    private void awaitMoment(int longestGapMillis) {
        ClusterImage before = cluster.image();
        boolean onDecision = scheduler.chance(0.5);
        scheduler.runUntil(() -> onDecision && cluster.image() != before, scheduler.between(0, longestGapMillis));
        scheduler.runFor(scheduler.between(0, 15));
    }

    /** As often a leader as any broker. */
    private Machine victim() {
        Machine leader = scheduler.chance(0.5) ? leaderOf(scheduler.oneOf(cluster.partitions())) : null;
        return leader == null ? scheduler.oneOf(cluster.machines) : leader;
    }

    private @Nullable Machine leaderOf(PartitionId id) {
        Partition partition = cluster.image().partition(id);
        return partition == null || partition.offline() ? null : cluster.machine(partition.leader());
    }

    /** How long a fault lasts: mostly around the timeouts, and sometimes past all of them. */
    private long spell() {
        return until(scheduler.between(1, scheduler.oneOf(List.of(100, 1_000, 1_000, 3_000, 3_000, 3_000, 12_000))));
    }

    private long until(long millis) {
        calmMillis = Math.max(calmMillis, scheduler.nowMillis() + millis);
        return millis;
    }

    private void hold(Condition condition) {
        condition.holdFor(spell());
    }

    private void takeDown(Machine machine, Consumer<Machine> how) {
        how.accept(machine);
        machine.restartAfter(spell());
    }

    private void blackOut() {
        failOverController();
        cluster.machines.forEach(machine -> takeDown(machine, Machine::cutPowerWhileWriting));
    }

    private void wipe() {
        Machine machine = victim();
        if (cluster.partitions().stream().allMatch(partition -> cluster.invariants.canSpare(machine.id, partition))) {
            takeDown(machine, Machine::wipe);
        }
    }

    private void fillDisks() {
        for (Machine machine : scheduler.chance(0.3) ? cluster.machines : List.of(victim())) {
            machine.reportFree(scheduler.between(0, (int) Machine.RESERVE_BYTES));
            scheduler.after(spell(), () -> machine.reportFree(Integer.MAX_VALUE));
        }
    }

    private void flipBit() {
        Machine machine = victim();
        PartitionId partition = scheduler.oneOf(cluster.partitions());
        if (cluster.image().partition(partition).replicas().contains(machine.id)
                && cluster.invariants.canSpare(machine.id, partition)) {
            machine.flipBit(partition);
        }
    }

    private void onLink(BiFunction<Integer, Integer, Condition> fault) {
        int one = victim().id;
        int other = (one + scheduler.between(1, cluster.shape.brokers())) % (cluster.shape.brokers() + 1);
        int directions = scheduler.between(1, 3);
        long millis = spell();
        if (directions != 1) {
            fault.apply(one, other).holdFor(millis);
        }
        if (directions != 2) {
            fault.apply(other, one).holdFor(millis);
        }
    }

    /** @param firstNode 0 to cut the broker off from the controller too, 1 to cut it off from brokers alone */
    private void isolate(int brokerId, int firstNode, long millis) {
        for (int node = firstNode; node <= cluster.shape.brokers(); node++) {
            if (node != brokerId) {
                cluster.network.cut(brokerId, node).holdFor(millis);
                cluster.network.cut(node, brokerId).holdFor(millis);
            }
        }
    }

    private void resetStreams() {
        cluster.trace.note("some replication streams are reset");
        for (SimulatedStream stream : List.copyOf(cluster.streams)) {
            if (scheduler.chance(0.5)) {
                stream.reset();
            }
        }
    }

    private void failOverController() {
        cluster.controller.crash();
        scheduler.after(spell(), cluster.controller::start);
    }

    private void requestLeader() {
        PartitionId partition = scheduler.oneOf(cluster.partitions());
        int wanted = scheduler.oneOf(cluster.machines).id;
        cluster.controller.submit(new Command.ElectLeader(partition, wanted, false), new Receipt<>());
    }

    /** Deletes up to some offset or to the high watermark. Often the next fault comes while that is under way. */
    private void deleteRecords() {
        PartitionId partition = scheduler.oneOf(cluster.partitions());
        Machine leader = leaderOf(partition);
        if (leader != null && leader.process() != null && !cluster.isInternal(partition)) {
            int committed = (int) cluster.invariants.history(partition).committedOffset();
            long offset = scheduler.chance(0.3) ? PartitionLeader.HIGH_WATERMARK : scheduler.between(0, committed);
            cluster.deleteBefore(leader.process(), partition, offset, 2_000, new Receipt<>());
        }
        if (scheduler.chance(0.7)) {
            scheduler.runFor(scheduler.between(0, 25));
            scheduler.oneOf(kinds).run();
        }
    }

    /** Leaders that cannot replicate die one after another, so that logs differ over several epochs. */
    private void duel() {
        PartitionId partition = scheduler.oneOf(cluster.partitions());
        long atMillis = 0;
        for (int round = scheduler.between(3, 7); round > 0; round--) {
            atMillis += scheduler.between(150, 500);
            scheduler.after(atMillis, () -> {
                Machine leader = leaderOf(partition);
                if (leader != null) {
                    leader.kill();
                    leader.restartAfter(until(scheduler.between(30, 150)));
                }
            });
        }
        for (Machine machine : cluster.machines) {
            isolate(machine.id, machine.id, until(atMillis + 300));
        }
    }
}
