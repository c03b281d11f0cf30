package io.highwater.admin.records;

import io.highwater.admin.cluster.KnownCluster;
import io.highwater.admin.http.Deadline;
import io.highwater.admin.http.RestLimits;
import io.highwater.kit.DaemonThreads;
import io.highwater.kit.isr.BrokerSurveys;
import io.highwater.metadata.ErrorCode;
import io.highwater.metadata.Partition;
import io.highwater.metadata.Refusal;
import io.highwater.metadata.Topic;
import io.highwater.metadata.settings.TopicSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Reads what is committed now, on a few threads that each borrow a consumer. It never waits for new records. */
@Component
final class PageReader implements AutoCloseable {
    private static final int THREADS = 8;
    private static final int FETCH_BYTES = 1 << 20;
    private static final int LARGE_BATCH_BYTES = 2 << 20;
    private static final Duration POLL_TIME = Duration.ofMillis(100);

    /** What decides a read's answer. */
    private record Question(
            UUID topicId, int partition, @Nullable Long offset, int limit, Encodings encodings) {}

    private final KnownCluster cluster;
    private final KafkaClients clients;
    private final BrokerSurveys surveys;
    private final RestLimits limits;
    /** Its queue is bounded by Tomcat's limit on connections, and what waits in it past its deadline is refused. */
    private final ExecutorService threads = Executors.newFixedThreadPool(THREADS, new DaemonThreads("page-reader"));
    /** A consumer holds whole batches, so topics that allow large ones are read one at a time. */
    private final ExecutorService largeBatchThread =
            Executors.newSingleThreadExecutor(new DaemonThreads("large-page-reader"));

    private final Deque<KafkaClients.Client<Consumer<byte[], byte[]>>> idle = new ConcurrentLinkedDeque<>();
    private final Map<Question, CompletableFuture<RecordPage>> queued = Collections.synchronizedMap(new HashMap<>());

    PageReader(KnownCluster cluster, KafkaClients clients, BrokerSurveys surveys, RestLimits limits) {
        this.cluster = cluster;
        this.clients = clients;
        this.surveys = surveys;
        this.limits = limits;
    }

    CompletableFuture<RecordPage> read(Read read) {
        Topic current = cluster.topic(read.topic().name());
        if (!current.id().equals(read.topic().id())) {
            throw new Refusal(
                    ErrorCode.UNKNOWN_TOPIC_ID,
                    "Topic '" + current.name() + "' was deleted and created again. Read the new one from its start.");
        }
        if (KnownCluster.partition(current, read.partition()).offline() && cluster.activeController() != null) {
            throw unavailable(read, "it has no leader");
        }
        Deadline deadline = Deadline.after(limits.readTimeout());
        // One write wakes many long polls with the same question. They share a read, but only until it starts: one that
        // had started could miss a record that the later caller knows to be committed.
        Question question = new Question(current.id(), read.partition(), read.offset(), read.limit(), read.encodings());
        return queued.computeIfAbsent(
                question,
                key -> CompletableFuture.supplyAsync(
                        () -> {
                            queued.remove(question);
                            return borrowAndRead(read, deadline);
                        },
                        allowsLargeBatches(current) ? largeBatchThread : threads));
    }

    private static boolean allowsLargeBatches(Topic topic) {
        return TopicSettings.of(topic).maxMessageBytes() > LARGE_BATCH_BYTES;
    }

    private RecordPage borrowAndRead(Read read, Deadline deadline) {
        if (deadline.passed()) {
            throw unavailable(read, "other reads took all of highwater.rest.read-timeout");
        }
        KafkaClients.Client<Consumer<byte[], byte[]>> client = borrow(read.topic());
        try {
            return readPage(client.kafka(), read, deadline);
        } catch (KafkaException e) {
            throw unavailable(read, String.valueOf(e.getMessage()));
        } finally {
            if (allowsLargeBatches(read.topic())) {
                // It would keep the batch that it fetched ahead.
                KafkaClients.close(client);
            } else {
                idle.push(client);
            }
        }
    }

    private KafkaClients.Client<Consumer<byte[], byte[]>> borrow(Topic topic) {
        KafkaClients.Client<Consumer<byte[], byte[]>> client = idle.poll();
        if (client != null && client.takesOn(topic)) {
            return client;
        }
        if (client != null) {
            KafkaClients.close(client);
        }
        // The consumer fetches ahead, and a fetch that the broker held would delay the next borrower.
        client = clients.consumer(Duration.ZERO, FETCH_BYTES);
        client.takesOn(topic);
        return client;
    }

    private RecordPage readPage(Consumer<byte[], byte[]> consumer, Read read, Deadline deadline) {
        TopicPartition partition = read.topicPartition();
        consumer.assign(List.of(partition));
        while (true) {
            // Even for a given offset: the consumer may still hold records that it fetched before they were deleted.
            long start = logStart(consumer, partition, deadline);
            long from = read.offset() == null ? start : read.offset();
            consumer.seek(partition, from);
            long end = offsetOf(partition, consumer.endOffsets(List.of(partition), deadline.left()));
            if (from < start || (from > end && beyondLog(read, from))) {
                throw outOfRange(read, from, start, end);
            }
            try {
                return from >= end ? new RecordPage(List.of(), from) : collect(consumer, read, from, end, deadline);
            } catch (OffsetOutOfRangeException e) {
                // The start has moved meanwhile. A read from the start goes on from the new one.
                if (deadline.passed()) {
                    throw unavailable(read, "its records were deleted faster than they could be read");
                }
            }
        }
    }

    private RecordPage collect(Consumer<byte[], byte[]> consumer, Read read, long from, long end, Deadline deadline) {
        List<RecordPage.StoredRecord> items = new ArrayList<>();
        long bytesLeft = limits.maxPageSize().toBytes();
        long next = from;
        while (next < end && items.size() < read.limit() && !deadline.passed()) {
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL_TIME)) {
                int bytes = Math.toIntExact(RecordSize.asBatchBytes(record.key(), record.value(), record.headers()));
                bytesLeft -= bytes;
                if (items.isEmpty()) {
                    read.memory().hold(bytes, deadline.left());
                } else if (items.size() == read.limit()
                        || bytesLeft < 0
                        || !read.memory().tryHold(bytes)) {
                    return new RecordPage(items, record.offset());
                }
                items.add(RecordPage.StoredRecord.of(record, read.encodings()));
            }
            next = consumer.position(read.topicPartition(), deadline.left());
        }
        if (next == from) {
            throw unavailable(read, "its leader sent nothing within highwater.rest.read-timeout");
        }
        return new RecordPage(items, next);
    }

    /** An offset that was written but is not committed yet is valid; only the leader knows where those end. */
    private boolean beyondLog(Read read, long offset) {
        Topic topic = cluster.topic(read.topic().name());
        Partition partition = KnownCluster.partition(topic, read.partition());
        return surveys.ask(cluster.image(), topic.id()).join().view(topic, partition).replicaStates().stream()
                .anyMatch(replica -> replica.broker() == partition.leader()
                        && replica.logEndOffset() != null
                        && offset > replica.logEndOffset());
    }

    private static long logStart(Consumer<byte[], byte[]> consumer, TopicPartition partition, Deadline deadline) {
        return offsetOf(partition, consumer.beginningOffsets(List.of(partition), deadline.left()));
    }

    private static long offsetOf(TopicPartition partition, Map<TopicPartition, Long> offsets) {
        Long offset = offsets.get(partition);
        if (offset == null) {
            throw new KafkaException("its leader gave no offsets in time");
        }
        return offset;
    }

    private static Refusal outOfRange(Read read, long offset, long start, long end) {
        return new Refusal(
                ErrorCode.OFFSET_OUT_OF_RANGE,
                KnownCluster.outside(read.topic().name(), read.partition(), offset, start, end));
    }

    private static Refusal unavailable(Read read, String cause) {
        return new Refusal(
                ErrorCode.LEADER_NOT_AVAILABLE,
                "Cannot read " + read.describePartition() + ": " + cause
                        + ". Check GET /api/v1/cluster, and try again.");
    }

    @Override
    public void close() {
        threads.shutdownNow();
        largeBatchThread.shutdownNow();
        for (var client = idle.poll(); client != null; client = idle.poll()) {
            KafkaClients.close(client);
        }
    }
}
