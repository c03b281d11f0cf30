package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.cluster.Patience;
import io.highwater.benchmarks.cluster.RoundTopic;
import io.highwater.benchmarks.report.Figures;
import io.highwater.benchmarks.report.Metric;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.GroupProtocol;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;

/** A group's members start together, and then one of them leaves. Each change is timed until the shares are even. */
record Rebalance(int partitions, int members, GroupProtocol protocol) implements Workload {
    private static final Duration POLL = Duration.ofMillis(500);

    @Override
    public Figures run(Contender contender, Round round) {
        RoundTopic topic = contender.createTopic(partitions);
        Ownership ownership = new Ownership(partitions);
        List<Member> all = IntStream.range(0, members)
                .mapToObj(number -> new Member(number, topic, contender.member(topic.name(), protocol), ownership))
                .toList();
        try {
            double joined = secondsToSettle(ownership, members, () -> all.forEach(Member::start));
            Patience.pause(round.duration());
            double left = secondsToSettle(ownership, members - 1, all.get(0)::leave);
            return new Figures().with(Metric.ALL_JOINED, joined).with(Metric.ONE_LEFT, left);
        } finally {
            all.forEach(Member::leave);
            all.forEach(member -> Patience.get("a member to leave", member.ended));
        }
    }

    private static double secondsToSettle(Ownership ownership, int members, Runnable change) {
        CompletableFuture<Long> settled = ownership.whenSharedBy(members);
        long startNanos = System.nanoTime();
        change.run();
        return (Patience.get(members + " members to share the partitions", settled) - startNanos) / 1e9;
    }

    private static final class Member implements ConsumerRebalanceListener {
        private final int number;
        private final RoundTopic topic;
        private final KafkaConsumer<byte[], byte[]> consumer;
        private final Ownership ownership;
        private CompletableFuture<Void> ended = CompletableFuture.completedFuture(null);
        private boolean leaving;

        Member(int number, RoundTopic topic, KafkaConsumer<byte[], byte[]> consumer, Ownership ownership) {
            this.number = number;
            this.topic = topic;
            this.consumer = consumer;
            this.ownership = ownership;
        }

        void start() {
            ended = Threads.start(this::consume);
        }

        void leave() {
            if (!leaving) {
                leaving = true;
                consumer.wakeup();
            }
        }

        private void consume() {
            try (consumer) {
                consumer.subscribe(List.of(topic.name()), this);
                while (true) {
                    consumer.poll(POLL);
                }
            } catch (WakeupException e) {
                // It was told to leave, and has.
            } catch (RuntimeException e) {
                ownership.fail(e);
                throw e;
            }
        }

        @Override
        public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
            ownership.took(number, partitions, System.nanoTime());
        }

        @Override
        public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            ownership.gaveUp(number, partitions);
        }
    }
}
