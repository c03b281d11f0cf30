package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.cluster.Patience;
import io.highwater.benchmarks.cluster.RoundTopic;
import io.highwater.benchmarks.offences.Offence;
import io.highwater.benchmarks.offences.Target;
import io.highwater.benchmarks.report.Figures;
import io.highwater.benchmarks.report.Metric;
import java.net.InetSocketAddress;
import java.util.Map;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartitionInfo;

/** A steady producer, on a broker that other clients mistreat. */
record Refusals(Offence offence) implements Workload {
    private static final int RECORDS_PER_SECOND = 500;

    @Override
    public Figures run(Contender contender, Round round) {
        RoundTopic topic = contender.createTopicWithOneLeader(1);
        TopicPartitionInfo partition =
                contender.awaitInSync(topic.name()).partitions().get(0);
        RoundTopic abused = contender.createTopicOn(
                partition.replicas().stream().map(Node::id).toList(), Target.SETTINGS);

        Target target = new Target(
                new InetSocketAddress(
                        partition.leader().host(), partition.leader().port()),
                abused.name());
        try (Writer writer = new Writer(topic, round.payloads(), Map.of())) {
            SteadyWriter steady = new SteadyWriter(writer, 1, RECORDS_PER_SECOND);
            Figures figures = new Figures();
            steady.writeThrough(() -> offence.commit(target, () -> Patience.pause(round.duration())))
                    .ifPresent(longest -> figures.with(Metric.SLOWEST_REFUSAL, longest.toNanos() / 1e9));
            writer.flush();
            writer.verify();
            return figures.with(Metric.LONGEST_PAUSE, steady.pauses.longestSeconds());
        }
    }
}
