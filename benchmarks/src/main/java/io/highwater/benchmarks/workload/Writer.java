package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.BenchmarkFailure;
import io.highwater.benchmarks.cluster.RoundTopic;
import io.highwater.benchmarks.records.Payloads;
import io.highwater.benchmarks.records.Verifier;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Sends numbered records from one thread. Any record that is not acknowledged fails the round. */
final class Writer implements AutoCloseable {
    private final RoundTopic topic;
    private final Payloads payloads;
    private final KafkaProducer<byte[], byte[]> producer;
    private final AtomicReference<Exception> failure = new AtomicReference<>();
    private final Callback noteFailure = (metadata, error) -> {
        if (error != null) {
            failure.compareAndSet(null, error);
        }
    };
    /** The client copies a value into its batch before send returns, so one array serves for all. */
    private final byte[] value = new byte[Payloads.SIZE_BYTES];

    private long sent;

    /** Writes one record to each partition first, so that connecting and opening files are not timed. */
    Writer(RoundTopic topic, Payloads payloads, Map<String, Object> settings) {
        this.topic = topic;
        this.payloads = payloads;
        producer = topic.contender().producer(settings);
        for (int partition = 0; partition < topic.partitionCount(); partition++) {
            send(partition, noteFailure);
        }
        flush();
    }

    /** The number of records sent, which is also the next record's number. */
    long sent() {
        return sent;
    }

    /** Lets the client choose the partition. */
    void send() {
        send(null, noteFailure);
    }

    /** Takes the partitions in turn, as evenly spread keys would. The callback is given the partition. */
    void sendInTurn(IntConsumer onAcknowledged) {
        send((int) (sent % topic.partitionCount()), (metadata, error) -> {
            if (error == null) {
                onAcknowledged.accept(metadata.partition());
            }
            noteFailure.onCompletion(metadata, error);
        });
    }

    void flush() {
        producer.flush();
        requireNoFailure();
    }

    /** Reads the whole topic back, and checks it against what was sent. Call it after {@link #flush}. */
    void verify() {
        readBack(topic, Verifier.exactlyOnce(payloads, sent, topic.partitionCount()))
                .finish();
    }

    /** The same for a producer without idempotence, whose records may be doubled, reordered or lost. */
    int countLost() {
        return readBack(topic, Verifier.allowingRetries(payloads, sent, topic.partitionCount()))
                .lost();
    }

    static Verifier readBack(RoundTopic topic, Verifier verifier) {
        try (Reader reader = new Reader(topic)) {
            reader.readToEnd(record -> {
                if (!FreshClient.wrote(record)) {
                    verifier.accept(record.partition(), record.offset(), record.value());
                }
            });
        }
        return verifier;
    }

    @Override
    public void close() {
        topic.contender().release(producer);
    }

    private void send(@Nullable Integer partition, Callback callback) {
        requireNoFailure();
        payloads.fill(sent++, value);
        producer.send(new ProducerRecord<>(topic.name(), partition, null, value), callback);
    }

    private void requireNoFailure() {
        Exception error = failure.get();
        if (error != null) {
            throw new BenchmarkFailure("A write failed", error);
        }
    }
}
