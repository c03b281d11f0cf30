package io.highwater.systemtests.simulation;

import io.highwater.metadata.PartitionId;
import io.highwater.metadata.command.Command;
import io.highwater.metadata.command.MoveOrder;
import io.highwater.metadata.command.Reply;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** An operator who moves replicas at random, and often changes their mind. */
final class Moves {
    private static final List<Long> RATES = Arrays.asList(1_000L, 20_000L, 200_000L, Long.MAX_VALUE, null);

    private final Cluster cluster;
    private final Scheduler scheduler;
    private final boolean factorMayChange;

    Moves(Cluster cluster, boolean factorMayChange) {
        this.cluster = cluster;
        this.factorMayChange = factorMayChange;
        scheduler = cluster.scheduler;
    }

    void act() {
        List<PartitionId> some =
                scheduler.chance(0.3) ? cluster.partitions() : List.of(scheduler.oneOf(cluster.partitions()));
        submit(new Command.StartMoves(
                scheduler.nextId(), some.stream().map(this::order).toList(), rate(), null, false));
        scheduler.runFor(scheduler.between(0, scheduler.oneOf(List.of(10, 150, 600))));
        switch (scheduler.between(0, 5)) {
            case 0, 1 -> submit(new Command.CancelMoves(scheduler.nextId(), scheduler.chance(0.5) ? null : some));
            case 2 -> submit(new Command.LimitMoves(scheduler.nextId(), null, rate()));
            default -> {}
        }
    }

    /** Leaves a limit in force, under which all can finish in time. */
    void letFinish() {
        cluster.insist(new Command.LimitMoves(scheduler.nextId(), null, 100_000L));
    }

    private MoveOrder order(PartitionId id) {
        List<Integer> brokers = new ArrayList<>(
                cluster.machines.stream().map(machine -> machine.id).toList());
        Collections.shuffle(brokers, new Random(scheduler.nextLong()));
        int factor = factorMayChange && scheduler.chance(0.7)
                ? scheduler.between(1, brokers.size())
                : cluster.image().partition(id).targetReplicas().size();
        return new MoveOrder(id, brokers.subList(0, factor), null);
    }

    private @Nullable Long rate() {
        return scheduler.oneOf(RATES);
    }

    private void submit(Command<Reply.Done> command) {
        cluster.controller.submit(command, new Receipt<>());
    }
}
