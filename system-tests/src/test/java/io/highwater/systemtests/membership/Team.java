package io.highwater.systemtests.membership;

import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.systemtests.support.KafkaClients;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** The stock consumers of one group, each on a thread. It fails if two own a partition at once, or if one throws. */
final class Team implements AutoCloseable {
    /** The values of all records, repeats included. */
    final Queue<String> processed = new ConcurrentLinkedQueue<>();

    /** The client tries a commit to a deleted topic again and again, for a minute. */
    volatile boolean commits = true;

    private final KafkaClients clients;
    private final Map<String, Object> settings;
    private final List<Member> members = new ArrayList<>();
    private final Map<TopicPartition, Member> owners = new ConcurrentHashMap<>();
    private final Queue<Throwable> failures = new ConcurrentLinkedQueue<>();

    Team(KafkaClients clients, String groupId, Flavour flavour) {
        this.clients = clients;
        this.settings = flavour.memberOf(groupId);
    }

    Member join(String topic, Map<String, ?> more) {
        return join((consumer, listener) -> consumer.subscribe(List.of(topic), listener), more);
    }

    Member join(BiConsumer<KafkaConsumer<byte[], byte[]>, ConsumerRebalanceListener> subscribe, Map<String, ?> more) {
        Map<String, Object> all = new HashMap<>(settings);
        all.putAll(more);
        Member member = new Member(clients.consumer(all));
        subscribe.accept(member.consumer, member);
        members.add(member);
        member.thread.start();
        return member;
    }

    /** Waits until each of these, and nobody else, owns so many partitions. */
    void awaitEachOwns(int partitions, Member... expected) {
        eventually(() -> {
            requireNoFailure();
            assertThat(expected).allSatisfy(member -> assertThat(member.owned()).hasSize(partitions));
            assertThat(owners).hasSize(partitions * expected.length);
        });
    }

    void awaitProcessed(Collection<String> values) {
        eventually(() -> {
            requireNoFailure();
            assertThat(Set.copyOf(processed)).isEqualTo(Set.copyOf(values));
        });
    }

    @Override
    public void close() {
        members.forEach(member -> member.leaving = true);
        members.forEach(Member::leave);
        requireNoFailure();
    }

    private void requireNoFailure() {
        if (!failures.isEmpty()) {
            throw new IllegalStateException("A member failed", failures.element());
        }
    }

    /** Commits when it gives partitions up and at no other time, so a clean hand-over repeats no record. */
    final class Member implements ConsumerRebalanceListener {
        final AtomicInteger partitionsGivenUp = new AtomicInteger();

        private final KafkaConsumer<byte[], byte[]> consumer;
        private final Thread thread = new Thread(this::run);
        private volatile boolean leaving;

        private Member(KafkaConsumer<byte[], byte[]> consumer) {
            this.consumer = consumer;
        }

        List<TopicPartition> owned() {
            return owners.keySet().stream()
                    .filter(each -> equals(owners.get(each)))
                    .toList();
        }

        void leave() {
            leaving = true;
            eventually(() -> assertThat(thread.isAlive()).isFalse());
        }

        private void run() {
            try {
                while (!leaving) {
                    consumer.poll(Duration.ofMillis(50))
                            .forEach(record -> processed.add(new String(record.value(), StandardCharsets.UTF_8)));
                }
            } catch (RuntimeException e) {
                failures.add(e);
            } finally {
                consumer.close();
            }
        }

        @Override
        public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
            for (TopicPartition partition : partitions) {
                if (owners.put(partition, this) != null) {
                    failures.add(new AssertionError(partition + " has two owners"));
                }
            }
        }

        @Override
        public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            try {
                if (commits) {
                    consumer.commitSync();
                }
            } finally {
                onPartitionsLost(partitions);
            }
        }

        @Override
        public void onPartitionsLost(Collection<TopicPartition> partitions) {
            partitionsGivenUp.addAndGet(partitions.size());
            partitions.forEach(partition -> owners.remove(partition, this));
        }
    }
}
