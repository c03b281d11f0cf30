package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.Commands;
import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.cluster.ManagedCluster;
import io.highwater.benchmarks.cluster.Patience;
import io.highwater.benchmarks.cluster.RoundTopic;
import io.highwater.benchmarks.report.Figures;
import io.highwater.benchmarks.report.Metric;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartitionInfo;

/** A producer with the client's defaults writes steadily to one partition while one of its brokers fails. */
record Failover(Victim victim, Fault fault) implements Workload {
    /** Slow enough for the client's buffer to outlast its request timeout. */
    private static final int RECORDS_PER_SECOND = 500;

    enum Victim {
        LEADER,
        FOLLOWER
    }

    enum Fault {
        KILLED,
        FROZEN,
        STOPPED
    }

    @Override
    public Figures run(Contender contender, Round round) {
        ManagedCluster cluster = contender.local().orElseThrow();
        RoundTopic topic = contender.createTopic(1);
        try (Writer writer = new Writer(topic, round.payloads(), Map.of())) {
            int broker = choose(contender.awaitInSync(topic.name()).partitions().get(0));
            ProcessHandle process = cluster.broker(broker);
            double pauseSeconds = writeThroughFault(writer, process, round.duration());

            end(process, true);
            writer.verify();
            cluster.restart(broker);
            contender.awaitInSync(topic.name());
            writer.verify();
            return new Figures().with(Metric.LONGEST_PAUSE, pauseSeconds);
        }
    }

    private double writeThroughFault(Writer writer, ProcessHandle process, Duration calm) {
        SteadyWriter steady = new SteadyWriter(writer);
        steady.writeFor(calm);

        steady.pauses.faultBegins();
        CompletableFuture<Void> struck = CompletableFuture.runAsync(() -> strike(process));
        steady.writeUntil(struck::isDone);
        Patience.get("the fault", struck);

        long firstAfterFault = steady.next;
        steady.writeUntil(() -> steady.pauses.isAcknowledged(firstAfterFault));
        steady.writeFor(calm);
        writer.flush();
        return steady.pauses.longestSeconds();
    }

    private int choose(TopicPartitionInfo partition) {
        int leader = partition.leader().id();
        return partition.replicas().stream()
                .map(Node::id)
                .filter(id -> (id == leader) == (victim == Victim.LEADER))
                .findFirst()
                .orElseThrow();
    }

    private void strike(ProcessHandle process) {
        switch (fault) {
            case KILLED -> end(process, true);
            case STOPPED -> end(process, false);
            case FROZEN -> Commands.freeze(process);
        }
    }

    private static void end(ProcessHandle process, boolean forcibly) {
        if (forcibly) {
            process.destroyForcibly();
        } else {
            process.destroy();
        }
        Patience.get("a broker to end", process.onExit());
    }

    private static final class SteadyWriter {
        private final Writer writer;
        private final Timetable timetable = new Timetable(System.nanoTime(), RECORDS_PER_SECOND);
        private final Pauses pauses = new Pauses(timetable.startNanos());
        private long next;

        SteadyWriter(Writer writer) {
            this.writer = writer;
        }

        void writeFor(Duration time) {
            long end = next + RECORDS_PER_SECOND * time.toMillis() / 1000;
            writeUntil(() -> next >= end);
        }

        /** Bounded by the client: a record that it cannot deliver in time fails the next send. */
        void writeUntil(BooleanSupplier done) {
            while (!done.getAsBoolean()) {
                long index = next++;
                timetable.awaitTurn(index);
                writer.sendInTurn(() -> pauses.acknowledged(index, System.nanoTime()));
            }
        }
    }
}
