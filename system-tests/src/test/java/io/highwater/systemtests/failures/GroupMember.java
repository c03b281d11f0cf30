package io.highwater.systemtests.failures;

import io.highwater.systemtests.support.KafkaClients;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;

/** A stock consumer in a group that commits after every poll, and notes what was acknowledged and when. */
final class GroupMember implements AutoCloseable, ConsumerRebalanceListener {
    final Set<TopicPartition> assigned = ConcurrentHashMap.newKeySet();
    final Map<TopicPartition, Long> committed = new ConcurrentHashMap<>();
    final AtomicInteger revocations = new AtomicInteger();
    final Queue<RuntimeException> failures = new ConcurrentLinkedQueue<>();
    private final Thread thread;
    private volatile boolean running = true;
    private volatile long lastCommitNanos = System.nanoTime();
    private volatile long longestPauseNanos;

    GroupMember(KafkaClients clients, String group, String protocol, String topic) {
        Map<String, ?> settings = Map.of(
                "group.id",
                group,
                "group.protocol",
                protocol,
                "enable.auto.commit",
                false,
                "auto.offset.reset",
                "earliest");
        thread = new Thread(() -> consume(clients.consumer(settings), topic), "member");
        thread.start();
    }

    /** The longest time between two commits since the last call. */
    Duration takeLongestPause() {
        Duration pause = Duration.ofNanos(longestPauseNanos);
        longestPauseNanos = 0;
        return pause;
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
        assigned.addAll(partitions);
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
        assigned.removeAll(partitions);
        revocations.incrementAndGet();
    }

    @Override
    public void close() throws InterruptedException {
        running = false;
        thread.join();
    }

    private void consume(KafkaConsumer<byte[], byte[]> consumer, String topic) {
        try (consumer) {
            consumer.subscribe(List.of(topic), this);
            while (running) {
                ConsumerRecords<byte[], byte[]> records = consumer.poll(Duration.ofMillis(100));
                if (!records.isEmpty()) {
                    commit(consumer, records);
                }
            }
        } catch (RuntimeException e) {
            failures.add(e);
        }
    }

    private void commit(KafkaConsumer<byte[], byte[]> consumer, ConsumerRecords<byte[], byte[]> records) {
        try {
            consumer.commitSync(records.nextOffsets());
        } catch (RebalanceInProgressException e) {
            // The next poll takes part in the rebalance.
            return;
        }
        records.nextOffsets().forEach((partition, next) -> committed.put(partition, next.offset()));
        long nowNanos = System.nanoTime();
        longestPauseNanos = Math.max(longestPauseNanos, nowNanos - lastCommitNanos);
        lastCommitNanos = nowNanos;
    }
}
