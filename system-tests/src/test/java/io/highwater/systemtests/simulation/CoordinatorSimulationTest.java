package io.highwater.systemtests.simulation;

import io.highwater.metadata.PartitionId;
import io.highwater.metadata.settings.InternalTopics;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The group coordinator on real replicas, under the simulator's faults. {@code -Dseeds} chooses other seeds. */
class CoordinatorSimulationTest {
    private static final long FAULTY_MILLIS = 8_000;
    private static final long RECOVERY_MILLIS = 180_000;

    static LongStream seeds() {
        return System.getProperty("seeds") == null ? LongStream.rangeClosed(1, 20) : SimulationTest.seeds();
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void noCommittedOffsetGoesBackUnderFaults(long seed) {
        Scheduler scheduler = new Scheduler(seed);
        Cluster cluster = new Cluster(scheduler, Shape.random(scheduler));
        try {
            cluster.start();
            Workload workload = new Workload(cluster);
            cluster.await("the topics", 1_000, workload::finished);
            // The other topics give the faults something to choose from, but need no load of their own.
            workload.stop();
            UUID read = cluster.createTopic("read", List.of(List.of(1, 2, 3), List.of(2, 3, 1)), Map.of());
            cluster.await("the topic", 1_000, () -> cluster.image().topic(read) != null);
            cluster.createTopic(InternalTopics.OFFSETS, null, Map.of());
            OffsetCounters counters =
                    new OffsetCounters(cluster, List.of(new PartitionId(read, 0), new PartitionId(read, 1)));
            counters.awaitProgress(RECOVERY_MILLIS);

            new Faults(cluster, workload).strikeFor(FAULTY_MILLIS);
            counters.awaitProgress(RECOVERY_MILLIS);

            cluster.machines.forEach(Machine::cutPower);
            cluster.machines.forEach(machine -> machine.restartAfter(100));
            scheduler.runFor(100);
            counters.awaitProgress(RECOVERY_MILLIS);
        } catch (RuntimeException | AssertionError e) {
            throw new AssertionError(cluster.trace.about(null) + "\nSeed " + seed + " failed: " + e, e);
        }
    }
}
