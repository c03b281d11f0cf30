package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.cluster.ManagedCluster;
import io.highwater.benchmarks.cluster.Patience;
import io.highwater.benchmarks.cluster.RoundTopic;
import io.highwater.benchmarks.cluster.SlowDisk;
import io.highwater.benchmarks.report.Figures;
import io.highwater.benchmarks.report.Metric;
import io.highwater.testkit.Processes;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartitionInfo;

/** A producer writes steadily to partitions that share one leader, while one of their brokers fails. */
record Failover(Victim victim, Fault fault, Load load) implements Workload {

    enum Victim {
        LEADER,
        FOLLOWER
    }

    enum Fault {
        KILLED,
        FROZEN,
        SLOW_DISK,
        STOPPED
    }

    record Load(int partitions, int recordsPerSecond, Map<String, Object> producerSettings) {
        /** Slow enough for the client's buffer to outlast its request timeout. */
        static final Load DEFAULTS = new Load(1, 500, Map.of());

        static final Load SHORT_TIMEOUT = new Load(1, 500, Map.of(ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, 2000));
        static final Load WIDE = new Load(1000, 2000, Map.of());
        /** Fast and without lingering, so that the leader always holds records that its followers do not. */
        static final Load LEADER_ACKS =
                new Load(1, 5000, Map.of(ProducerConfig.ACKS_CONFIG, "1", ProducerConfig.LINGER_MS_CONFIG, 0));
    }

    @Override
    public Figures run(Contender contender, Round round) {
        ManagedCluster cluster = contender.local().orElseThrow();
        RoundTopic topic = contender.createTopicWithOneLeader(load.partitions());
        try (Writer writer = new Writer(topic, round.payloads(), load.producerSettings())) {
            TopicPartitionInfo partition =
                    contender.awaitInSync(topic.name()).partitions().get(0);
            int broker = choose(partition);
            ProcessHandle process = cluster.broker(broker);
            List<Node> survivors = partition.replicas().stream()
                    .filter(node -> node.id() != broker)
                    .toList();
            Figures figures = new Figures();

            SteadyWriter steady = new SteadyWriter(writer, load.partitions(), load.recordsPerSecond());
            steady.writeFor(round.duration());
            Runnable lift = steady.writeThrough(() -> strike(process, topic, survivors, figures));
            steady.writeFor(round.duration());
            writer.flush();
            figures.with(Metric.LONGEST_PAUSE, steady.pauses.longestSeconds());

            lift.run();
            if (process.isAlive()) {
                contender.awaitInSync(topic.name(), broker);
            } else {
                check(writer, figures);
                cluster.restart(broker);
                contender.awaitInSync(topic.name());
            }
            check(writer, figures);
            return figures;
        }
    }

    private int choose(TopicPartitionInfo partition) {
        int leader = partition.leader().id();
        return partition.replicas().stream()
                .map(Node::id)
                .filter(id -> (id == leader) == (victim == Victim.LEADER))
                .findFirst()
                .orElseThrow();
    }

    /** Returns what lifts the fault from a broker that is still alive. */
    private Runnable strike(ProcessHandle process, RoundTopic topic, List<Node> survivors, Figures figures) {
        long startNanos = System.nanoTime();
        switch (fault) {
            case KILLED -> process.destroyForcibly();
            case STOPPED -> process.destroy();
            case SLOW_DISK -> {
                return new SlowDisk(process)::close;
            }
            case FROZEN -> {
                Processes.signal(process, "STOP");
                if (victim == Victim.LEADER) {
                    FreshClient.writeToNewLeader(topic, survivors);
                    figures.with(Metric.NEW_LEADER, (System.nanoTime() - startNanos) / 1e9);
                }
                return () -> Processes.signal(process, "CONT");
            }
        }
        Patience.get("a broker to end", process.onExit());
        return () -> {};
    }

    /** With acks=1 a loss breaks no promise of Kafka's, so it is a figure and not a failure. */
    private void check(Writer writer, Figures figures) {
        if (load.equals(Load.LEADER_ACKS)) {
            figures.with(Metric.LOST_RECORDS, writer.countLost());
        } else {
            writer.verify();
        }
    }
}
