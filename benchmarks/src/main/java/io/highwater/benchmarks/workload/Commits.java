package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.BenchmarkFailure;
import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.cluster.RoundTopic;
import io.highwater.benchmarks.report.Figures;
import io.highwater.benchmarks.report.Metric;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.GroupProtocol;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** Consumers, each in a group of its own, commit an offset for every partition and wait for the answer, over and over. */
record Commits(int partitions, int consumers) implements Workload {

    @Override
    public Figures run(Contender contender, Round round) {
        RoundTopic topic = contender.createTopic(partitions);
        List<Committer> committers = IntStream.range(0, consumers)
                .mapToObj(number -> new Committer(topic, topic.name() + "-" + number))
                .toList();
        try {
            double perSecond =
                    ClosedLoop.stepsPerSecond("offset commits", committers, Committer::commit, round.duration());
            committers.forEach(Committer::verify);
            return new Figures().with(Metric.COMMITS, perSecond);
        } finally {
            committers.forEach(committer -> committer.consumer.close());
        }
    }

    private static final class Committer {
        private final RoundTopic topic;
        private final String group;
        private final KafkaConsumer<byte[], byte[]> consumer;
        private final List<TopicPartition> partitions;
        private long offset;

        /** Commits once first, so that finding the coordinator is not timed. */
        Committer(RoundTopic topic, String group) {
            this.topic = topic;
            this.group = group;
            consumer = topic.contender().member(group, GroupProtocol.CLASSIC);
            partitions = topic.partitions();
            consumer.assign(partitions);
            consumer.commitSync(offsets());
        }

        void commit() {
            offset++;
            consumer.commitSync(offsets());
        }

        void verify() {
            Map<TopicPartition, OffsetAndMetadata> stored = topic.contender().committedOffsets(group);
            if (!stored.equals(offsets())) {
                throw new BenchmarkFailure("Offset " + offset + " was committed last, but the group has " + stored);
            }
        }

        private Map<TopicPartition, OffsetAndMetadata> offsets() {
            OffsetAndMetadata position = new OffsetAndMetadata(offset);
            return partitions.stream().collect(Collectors.toMap(Function.identity(), partition -> position));
        }
    }
}
