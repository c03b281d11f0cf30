package io.highwater.systemtests.simulation;

import io.highwater.metadata.PartitionId;
import io.highwater.storage.simulation.SimulatedDisk;
import java.util.function.BiConsumer;

/** One seeded run: a random cluster under load, random faults, and then the check that it recovers. */
final class Simulation {
    private static final long FAULTY_MILLIS = 8_000;
    private static final int RESTART_SPREAD_MILLIS = 1_000;

    private Simulation() {}

    /** Prints the whole trace of each seed. */
    public static void main(String[] seeds) {
        for (String seed : seeds) {
            System.out.print(run(Long.parseLong(seed)).whole());
        }
    }

    /** @throws AssertionError with the seed and a trace, if an invariant breaks or the production code throws */
    static Trace run(long seed) {
        return run(seed, "seeds", true, Simulation::replicate);
    }

    /** As {@link #run(long)}, with transactional producers in place of the others. */
    static Trace runWithTransactions(long seed) {
        return run(seed, "transactionSeeds", false, Simulation::transact);
    }

    private static Trace run(long seed, String property, boolean plainLoad, BiConsumer<Cluster, Workload> story) {
        Scheduler scheduler = new Scheduler(seed);
        Cluster cluster = new Cluster(scheduler, Shape.random(scheduler));
        try {
            cluster.trace.note("%s", cluster.shape);
            cluster.start();
            Workload workload = new Workload(cluster, plainLoad);
            cluster.await("the topics", 1_000, workload::finished);
            story.accept(cluster, workload);
            cluster.trace.note("recovered, after %d events", scheduler.eventCount());
            return cluster.trace;
        } catch (RuntimeException | AssertionError e) {
            PartitionId partition = e instanceof Violation violation ? violation.partition() : null;
            String failure = "Seed " + seed + " failed: " + (e instanceof Violation ? e.getMessage() : e);
            throw new AssertionError(
                    failure + "\n" + cluster.trace.about(partition) + "\n" + failure + "\nRepeat it with -D" + property
                            + "=" + seed,
                    e);
        }
    }

    private static void replicate(Cluster cluster, Workload workload) {
        new Faults(cluster, workload).strikeFor(FAULTY_MILLIS);
        new Healing(cluster).require(workload::finished);
        boolean allHaveASecondCopy = cluster.partitions().stream()
                .allMatch(id -> cluster.image().partition(id).replicas().size() > 1);
        if (cluster.shape.comparisonWaitMillis() > 2 * RESTART_SPREAD_MILLIS && allHaveASecondCopy) {
            restoreOldImageAfterTotalOutage(cluster);
        }
    }

    private static void transact(Cluster cluster, Workload workload) {
        TransactionWorkload transactions = new TransactionWorkload(cluster);
        new Faults(cluster, workload).strikeFor(FAULTY_MILLIS);
        transactions.windDown();
        new Healing(cluster).require(() -> workload.finished() && transactions.finished());
        cluster.trace.note("%d transactions are committed", transactions.check());
    }

    /** This fault comes by itself, because it is survived only if the other replicas return within the wait. */
    private static void restoreOldImageAfterTotalOutage(Cluster cluster) {
        Machine restored = cluster.scheduler.oneOf(cluster.machines);
        SimulatedDisk oldImage = restored.image();
        new Healing(cluster).require(() -> true);
        boolean oneCopyCommits = cluster.partitions().stream()
                .anyMatch(id -> cluster.image().partition(id).minIsr() == 1);
        cluster.controller.crash();
        cluster.machines.forEach(Machine::cutPower);
        restored.restore(oldImage);
        // A heartbeat still on its way would make its sender the last survivor, and under min ISR 1 the only candidate.
        cluster.scheduler.runFor(oneCopyCommits ? ControllerCalls.LATEST_REPEAT_MILLIS : 100);
        cluster.controller.start();
        for (Machine machine : cluster.machines) {
            cluster.scheduler.after(cluster.scheduler.between(0, RESTART_SPREAD_MILLIS), machine::start);
        }
        new Healing(cluster).require(() -> true);
    }
}
