package io.highwater.admin.records;

import io.highwater.admin.http.RestLimits;
import io.highwater.kit.DaemonThreads;
import io.highwater.kit.isr.ImageSource;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.Topic;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Watches for new records on behalf of all long polls, with one thread and one consumer. */
@Component
final class RecordWatcher {
    private static final Logger LOG = LoggerFactory.getLogger(RecordWatcher.class);
    /** Also how long it takes at most to start watching another partition. */
    private static final Duration POLL_TIME = Duration.ofMillis(100);
    /** The first batch is sent whatever its size, and is all that is needed. */
    private static final int FETCH_BYTES = 1;

    private record Waiter(Read read, long offset, CompletableFuture<Boolean> woken) {}

    private final ImageSource images;
    private final KafkaClients clients;
    private final int maxWaiters;
    private final Set<Waiter> waiters = ConcurrentHashMap.newKeySet();
    private final ExecutorService thread = Executors.newSingleThreadExecutor(new DaemonThreads("record-watcher"));

    // Guarded by this.
    private boolean watching;
    private boolean closed;

    // Only the watcher's thread touches these.
    private final Map<TopicPartition, Long> positions = new HashMap<>();
    private KafkaClients.@Nullable Client<Consumer<byte[], byte[]>> client;

    RecordWatcher(ImageSource images, KafkaClients clients, RestLimits limits) {
        this.maxWaiters = limits.maxLongPolls();
        this.images = images;
        this.clients = clients;
    }

    /** Completes with true when reading at this offset is worth another try, and with false when the wait is over. */
    synchronized CompletableFuture<Boolean> await(Read read, long offset, Duration wait) {
        if (closed) {
            return CompletableFuture.completedFuture(false);
        }
        if (waiters.size() >= maxWaiters) {
            throw read.unavailable(maxWaiters + " other reads are waiting (highwater.rest.max-long-polls)");
        }
        Waiter waiter = new Waiter(read, offset, new CompletableFuture<>());
        waiters.add(waiter);
        waiter.woken()
                .completeOnTimeout(false, wait.toMillis(), TimeUnit.MILLISECONDS)
                .thenRun(() -> waiters.remove(waiter));
        if (!watching) {
            watching = true;
            thread.execute(this::watch);
        }
        return waiter.woken();
    }

    private void watch() {
        while (keepWatching()) {
            try {
                watchOnce();
            } catch (RuntimeException e) {
                // Each waiter's own read meets the same trouble, if it concerns that waiter, and reports it.
                LOG.debug("Watching for records failed", e);
                dropConsumer();
                wake(waiter -> true);
                // Those whom it does not concern come straight back.
                LockSupport.parkNanos(POLL_TIME.toNanos());
            }
        }
    }

    private synchronized boolean keepWatching() {
        watching = !waiters.isEmpty();
        return watching;
    }

    private void watchOnce() {
        ClusterImage image = images.image();
        wake(waiter -> image.topic(waiter.read().topic().id()) == null);

        Map<TopicPartition, Long> wanted = new HashMap<>();
        Map<UUID, Topic> topics = new HashMap<>();
        for (Waiter waiter : waiters) {
            wanted.merge(waiter.read().topicPartition(), waiter.offset(), Math::min);
            topics.put(waiter.read().topic().id(), waiter.read().topic());
        }
        if (wanted.isEmpty()) {
            return;
        }
        Consumer<byte[], byte[]> consumer = consumerFor(topics.values());
        if (!wanted.keySet().equals(consumer.assignment())) {
            consumer.assign(wanted.keySet());
            positions.keySet().retainAll(wanted.keySet());
        }
        wanted.forEach((partition, offset) -> {
            if (!offset.equals(positions.put(partition, offset))) {
                consumer.seek(partition, offset);
            }
        });
        // The position also passes markers and aborted records, which a poll does not return.
        consumer.poll(POLL_TIME).nextOffsets().forEach((partition, next) -> positions.put(partition, next.offset()));
        wake(waiter -> passed(waiter, wanted));
    }

    /** Only a position that the poll moved proves that there is something before it. */
    private boolean passed(Waiter waiter, Map<TopicPartition, Long> before) {
        TopicPartition partition = waiter.read().topicPartition();
        Long position = positions.get(partition);
        return position != null && !position.equals(before.get(partition)) && position > waiter.offset();
    }

    private Consumer<byte[], byte[]> consumerFor(Collection<Topic> topics) {
        if (client == null || !topics.stream().allMatch(client::takesOn)) {
            dropConsumer();
            client = clients.consumer(POLL_TIME, FETCH_BYTES);
            topics.forEach(client::takesOn);
        }
        return client.kafka();
    }

    private void dropConsumer() {
        if (client != null) {
            KafkaClients.close(client);
        }
        client = null;
        positions.clear();
    }

    private void wake(Predicate<Waiter> due) {
        waiters.stream().filter(due).forEach(waiter -> waiter.woken().complete(true));
    }

    /** Runs before the web server waits for open requests, so that long polls end at once, with an empty page. */
    @EventListener(ContextClosedEvent.class)
    synchronized void close() {
        closed = true;
        waiters.forEach(waiter -> waiter.woken().complete(false));
        thread.execute(this::dropConsumer);
        thread.shutdown();
    }
}
