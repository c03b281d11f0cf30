package io.highwater.systemtests.failures;

import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.systemtests.support.KafkaClients;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A stock producer that writes numbered records without pause, and remembers where each was acknowledged. */
public final class Load implements AutoCloseable {
    private static final int RECORDS_IN_FLIGHT = 200;
    private static final int RECORD_BYTES = 200;

    private record Placed(long number, int partition, long offset) {}

    private final KafkaClients clients;
    private final String topic;
    private final int partitions;
    private final KafkaProducer<byte[], byte[]> producer;
    private final Semaphore window = new Semaphore(RECORDS_IN_FLIGHT);
    private final Queue<Placed> acknowledged = new ConcurrentLinkedQueue<>();
    private final AtomicLong acknowledgedCount = new AtomicLong();
    private final Queue<Exception> failures = new ConcurrentLinkedQueue<>();
    private final Thread writer = new Thread(this::write, "load");
    private volatile boolean writing = true;

    public Load(KafkaClients clients, String topic, Map<String, ?> producerSettings) {
        this.clients = clients;
        this.topic = topic;
        this.producer = clients.producer(producerSettings);
        this.partitions = producer.partitionsFor(topic).size();
        writer.start();
    }

    /** Waits for several windows' worth of acknowledgements, which a single stuck partition would prevent. */
    public void awaitProgress() {
        long target = acknowledgedCount.get() + 10L * RECORDS_IN_FLIGHT * partitions;
        eventually(() -> assertThat(acknowledgedCount)
                .as("acknowledged; failures: %s", failures)
                .hasValueGreaterThan(target));
    }

    /** Stops writing, once every record has its answer. */
    public void finish() throws InterruptedException {
        writing = false;
        writer.join();
        producer.flush();
    }

    /** Stops writing, and gives up on the records that have no answer yet. */
    @Override
    public void close() {
        writing = false;
        producer.close(Duration.ZERO);
    }

    public void assertNoWriteFailed() {
        assertThat(failures).isEmpty();
    }

    /** Each acknowledged record is where its acknowledgement said. */
    public void assertNothingLost() {
        assertHoldsAcknowledged(read());
    }

    /** As above, and no record is stored twice or out of order. */
    public void assertNothingLostOrDoubled() {
        List<Placed> stored = read();
        assertHoldsAcknowledged(stored);
        Map<Integer, Long> lastNumbers = new HashMap<>();
        for (Placed record : stored) {
            assertThat(record.number())
                    .as("%s", record)
                    .isGreaterThan(lastNumbers.getOrDefault(record.partition(), -1L));
            lastNumbers.put(record.partition(), record.number());
        }
    }

    private void assertHoldsAcknowledged(List<Placed> stored) {
        Set<Placed> present = new HashSet<>(stored);
        assertThat(acknowledged).isNotEmpty();
        assertThat(acknowledged.stream().filter(record -> !present.contains(record)))
                .as("acknowledged records that are missing")
                .isEmpty();
    }

    private List<Placed> read() {
        List<Placed> stored = new ArrayList<>();
        clients.readAll(topic, record -> stored.add(placed(record)));
        return stored;
    }

    private static Placed placed(ConsumerRecord<byte[], byte[]> record) {
        long number = ByteBuffer.wrap(record.value()).getLong();
        assertThat(record.value()).isEqualTo(value(number));
        return new Placed(number, record.partition(), record.offset());
    }

    private static byte[] value(long number) {
        return ByteBuffer.allocate(RECORD_BYTES).putLong(number).array();
    }

    private void write() {
        try {
            for (long number = 0; writing; number++) {
                window.acquire();
                send(number);
            }
        } catch (InterruptedException | RuntimeException e) {
            failures.add(e);
        }
    }

    private void send(long number) {
        producer.send(
                new ProducerRecord<>(topic, (int) (number % partitions), null, value(number)), (where, failure) -> {
                    if (failure == null) {
                        acknowledged.add(new Placed(number, where.partition(), where.offset()));
                        acknowledgedCount.incrementAndGet();
                    } else {
                        failures.add(failure);
                    }
                    window.release();
                });
    }
}
