package io.highwater.systemtests.chaos;

import io.highwater.systemtests.support.KafkaClients;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** One idempotent acks=all producer, which writes to every partition in turn and notes what it is told. */
final class Writer {
    private static final int TICK_MILLIS = 50;
    private static final int MAX_UNANSWERED = 2000;
    private static final Outcome UNANSWERED = new Outcome.Unknown();

    private final int id;
    private final Payloads payloads;
    private final KafkaClients clients;
    private final Map<String, ?> settings;
    private final Semaphore room = new Semaphore(MAX_UNANSWERED);

    /** By record number. This and the next are guarded by this. */
    private final List<Outcome> outcomes = new ArrayList<>();

    private final int[] newestAcknowledged = new int[Shape.PARTITIONS];
    private volatile boolean stopping;

    Writer(int id, Payloads payloads, KafkaClients clients, Map<String, ?> settings) {
        this.id = id;
        this.payloads = payloads;
        this.clients = clients;
        this.settings = settings;
        Arrays.fill(newestAcknowledged, -1);
    }

    /** Writes until stopped, and then waits for the answers. Time lost to a stall is not made up for. */
    void run(double recordsPerSecond) throws InterruptedException {
        KafkaProducer<byte[], byte[]> producer = clients.producer(settings);
        try {
            double due = 0;
            while (!stopping) {
                Thread.sleep(TICK_MILLIS);
                for (due += recordsPerSecond * TICK_MILLIS / 1000; due >= 1; due--) {
                    if (room.tryAcquire()) {
                        send(producer);
                    }
                }
            }
            producer.flush();
        } finally {
            producer.close(Duration.ZERO);
        }
    }

    void stop() {
        stopping = true;
    }

    synchronized int sent() {
        return outcomes.size();
    }

    /** Whether every partition has acknowledged a record with at least this number. */
    synchronized boolean acknowledgedEverywhereFrom(int number) {
        return IntStream.of(newestAcknowledged).allMatch(newest -> newest >= number);
    }

    synchronized void addWritesTo(Map<RecordId, Outcome> writes, int partition) {
        for (int number = partition; number < outcomes.size(); number += Shape.PARTITIONS) {
            writes.put(new RecordId(id, number), outcomes.get(number));
        }
    }

    private void send(KafkaProducer<byte[], byte[]> producer) {
        int number;
        synchronized (this) {
            number = outcomes.size();
            outcomes.add(UNANSWERED);
        }
        byte[] value = payloads.valueOf(new RecordId(id, number));
        producer.send(
                new ProducerRecord<>(Shape.TOPIC, number % Shape.PARTITIONS, null, value),
                (place, error) ->
                        answered(number, error == null ? new Outcome.Acknowledged(place.offset()) : Outcome.of(error)));
    }

    private synchronized void answered(int number, Outcome outcome) {
        outcomes.set(number, outcome);
        if (outcome instanceof Outcome.Acknowledged) {
            newestAcknowledged[number % Shape.PARTITIONS] = number;
        }
        room.release();
    }
}
