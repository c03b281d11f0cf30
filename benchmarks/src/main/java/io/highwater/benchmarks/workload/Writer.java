package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.BenchmarkFailure;
import io.highwater.benchmarks.cluster.Commands;
import io.highwater.benchmarks.cluster.RoundTopic;
import io.highwater.benchmarks.records.Keys;
import io.highwater.benchmarks.records.Payloads;
import io.highwater.benchmarks.records.Verifier;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Sends numbered records from one thread. Any record that is not acknowledged fails the round. */
final class Writer implements AutoCloseable {
    static final Map<String, Object> LARGE_BATCHES = Map.of(ProducerConfig.BATCH_SIZE_CONFIG, 256 * 1024);

    private static final int MAX_RECORDS_PER_CLOCK_READING = 256;
    private static final int MAX_BYTES_PER_CLOCK_READING = 256 * 1024;

    private final RoundTopic topic;
    private final Payloads payloads;
    private final Keys keys;
    private final Place place;
    private final KafkaProducer<byte[], byte[]> producer;
    private final AtomicReference<Exception> failure = new AtomicReference<>();
    private final Callback noteFailure = (metadata, error) -> {
        if (error != null) {
            failure.compareAndSet(null, error);
        }
    };
    /** The client copies a value into its batch before send returns, so one array serves for all. */
    private final byte[] value;

    private long sent;

    /** Which of a topic's producers this is. They take the record numbers in turn. */
    record Place(int index, int count) {
        static final Place ALONE = new Place(0, 1);
    }

    Writer(RoundTopic topic, Payloads payloads, Map<String, Object> settings) {
        this(topic, payloads, settings, Keys.NONE, Place.ALONE);
    }

    /** Writes one record to each partition first, so that connecting and opening files are not timed. */
    Writer(RoundTopic topic, Payloads payloads, Map<String, Object> settings, Keys keys, Place place) {
        this.topic = topic;
        this.payloads = payloads;
        this.keys = keys;
        this.place = place;
        value = new byte[payloads.sizeBytes()];
        producer = topic.contender().producer(settings);
        for (int partition = 0; partition < topic.partitionCount(); partition++) {
            sendInTurn();
        }
        flush();
    }

    /** The number of records sent, which for a topic's only producer is also the next record's number. */
    long sent() {
        return sent;
    }

    /** Lets the client choose the partition. */
    void send() {
        send(null, null, noteFailure);
    }

    /** Takes the partitions in turn, so that a record's number tells its partition and its offset. */
    void sendInTurn() {
        send(nextPartition(), null, noteFailure);
    }

    /** The same. The callback is given the partition. */
    void sendInTurn(IntConsumer onAcknowledged) {
        send(nextPartition(), null, (metadata, error) -> {
            if (error == null) {
                onAcknowledged.accept(metadata.partition());
            }
            noteFailure.onCompletion(metadata, error);
        });
    }

    /** The same, with this timestamp. */
    void sendInTurnAt(long epochMillis) {
        send(nextPartition(), epochMillis, noteFailure);
    }

    /** Repeats one of the ways to send at full speed, until the time is up or that many records are sent in all. */
    void sendUntil(long endNanos, long maxRecords, Runnable send) {
        int step = Math.max(1, Math.min(MAX_RECORDS_PER_CLOCK_READING, MAX_BYTES_PER_CLOCK_READING / value.length));
        do {
            for (int i = 0; i < step; i++) {
                send.run();
            }
        } while (sent < maxRecords && System.nanoTime() - endNanos < 0);
    }

    /** Returns once the topic's records, that many in all, are on disk: writing them is no part of what follows. */
    void writeBacklog(long records, Runnable send) {
        while (sent < records) {
            send.run();
        }
        flush();
        topic.contender().local().ifPresent(cluster -> Commands.syncDisks());
    }

    void flush() {
        producer.flush();
        requireNoFailure();
    }

    /** Reads the whole topic back, and checks it against what was sent. Call it after {@link #flush}. */
    void verify() {
        readBack(topic, Verifier.exactlyOnce(payloads, sent, topic.partitionCount()), keys)
                .finish();
    }

    /** The same where older records may be gone, but not the newest that many. */
    void verifyNewest(long records) {
        readBack(topic, Verifier.exactlyOnce(payloads, sent, topic.partitionCount()), keys)
                .finishFrom(sent - records);
    }

    /** The same for a producer without idempotence, whose records may be doubled, reordered or lost. */
    int countLost() {
        return readBack(topic, Verifier.allowingRetries(payloads, sent, topic.partitionCount()))
                .lost();
    }

    static Verifier readBack(RoundTopic topic, Verifier verifier) {
        return readBack(topic, verifier, Keys.NONE);
    }

    private static Verifier readBack(RoundTopic topic, Verifier verifier, Keys keys) {
        try (Reader reader = new Reader(topic)) {
            return readBack(reader, verifier, keys);
        }
    }

    static Verifier readBack(Reader reader, Verifier verifier, Keys keys) {
        reader.readToEnd(record -> {
            if (!FreshClient.wrote(record)) {
                verifier.accept(record.partition(), record.offset(), record.value(), record.key(), keys);
            }
        });
        return verifier;
    }

    @Override
    public void close() {
        topic.contender().release(producer);
    }

    private int nextPartition() {
        return (int) (sent % topic.partitionCount());
    }

    private void send(@Nullable Integer partition, @Nullable Long timestamp, Callback callback) {
        requireNoFailure();
        long number = sent++ * place.count() + place.index();
        payloads.fill(number, value);
        producer.send(new ProducerRecord<>(topic.name(), partition, timestamp, keys.of(number), value), callback);
    }

    private void requireNoFailure() {
        Exception error = failure.get();
        if (error != null) {
            throw new BenchmarkFailure("A write failed", error);
        }
    }
}
