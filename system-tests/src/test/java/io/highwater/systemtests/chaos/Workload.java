package io.highwater.systemtests.chaos;

import io.highwater.systemtests.chaos.Injection.Step;
import io.highwater.systemtests.chaos.PartitionHistory.Entry;
import io.highwater.systemtests.support.KafkaClients;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** The run's producers and live consumers. */
final class Workload {
    /**
     * The second producer resends early, and the third gives up early, which leaves outcomes unknown. That one keeps a
     * single request in flight: when it gives up a batch the client renumbers those behind it, and may so double them.
     */
    private static final List<Map<String, ?>> PRODUCERS = List.of(
            Map.of(),
            Map.of("request.timeout.ms", 1000, "compression.type", "lz4"),
            Map.of(
                    "request.timeout.ms",
                    2000,
                    "delivery.timeout.ms",
                    4000,
                    "max.in.flight.requests.per.connection",
                    1));

    private static final Map<String, ?> IDEMPOTENT = Map.of("acks", "all", "enable.idempotence", true);

    private final Payloads payloads;
    private final KafkaClients clients;
    private final List<Writer> writers = new ArrayList<>();
    private final List<Reader<Entry>> readers;

    Workload(long seed, KafkaClients clients) {
        this.payloads = new Payloads(seed);
        this.clients = clients;
        for (Map<String, ?> own : PRODUCERS) {
            Map<String, Object> settings = new HashMap<>(IDEMPOTENT);
            settings.putAll(own);
            writers.add(new Writer(writers.size(), payloads, clients, settings));
        }
        this.readers = List.of(
                new Reader<>("the patient consumer", Shape.TOPIC, this::entry, clients, Map.of()),
                new Reader<>(
                        "the hasty consumer", Shape.TOPIC, this::entry, clients, Map.of("request.timeout.ms", 2000)));
    }

    /** The result completes after {@link #stopWriting}, when every record has its outcome. */
    CompletableFuture<Void> start(Tasks tasks, int recordsPerSecond) {
        readers.forEach(reader -> tasks.start(reader::run));
        return tasks.startAll(writers.stream()
                .<Step>map(writer -> () -> writer.run((double) recordsPerSecond / writers.size()))
                .toList());
    }

    /** Becomes true once every producer has had a record that it sends from now on acknowledged on every partition. */
    BooleanSupplier newWritesAcknowledged() {
        Map<Writer, Integer> marks = writers.stream().collect(Collectors.toMap(writer -> writer, Writer::sent));
        return () -> writers.stream().allMatch(writer -> writer.acknowledgedEverywhereFrom(marks.get(writer)));
    }

    void stopWriting() {
        writers.forEach(Writer::stop);
    }

    boolean readersReached(List<List<Entry>> logs) {
        return IntStream.range(0, logs.size())
                .allMatch(
                        partition -> leastRead(partition) >= logs.get(partition).size());
    }

    List<String> readerFailures() {
        return readers.stream().flatMap(reader -> reader.failure().stream()).toList();
    }

    void stopReading() {
        readers.forEach(Reader::stop);
    }

    List<Progress> progress() {
        return IntStream.range(0, Shape.PARTITIONS)
                .mapToObj(partition -> new Progress(
                        partition,
                        writes(partition).values().stream()
                                .filter(Outcome.Acknowledged.class::isInstance)
                                .count(),
                        leastRead(partition)))
                .toList();
    }

    /** Every partition, as a new consumer finds it. */
    List<List<Entry>> readLogs() {
        List<List<Entry>> logs = Stream.<List<Entry>>generate(ArrayList::new)
                .limit(Shape.PARTITIONS)
                .toList();
        clients.readAll(Shape.TOPIC, record -> logs.get(record.partition()).add(entry(record)));
        return logs;
    }

    PartitionHistory history(int partition, List<Entry> log) {
        Map<String, List<Entry>> reads = new LinkedHashMap<>();
        readers.forEach(reader -> reads.put(reader.name(), reader.seen(partition)));
        return new PartitionHistory(partition, writes(partition), reads, log);
    }

    private Entry entry(ConsumerRecord<byte[], byte[]> record) {
        return new Entry(record.offset(), payloads.identify(record.value()));
    }

    private long leastRead(int partition) {
        return readers.stream()
                .mapToLong(reader -> reader.nextOffset(partition))
                .min()
                .orElseThrow();
    }

    private Map<RecordId, Outcome> writes(int partition) {
        Map<RecordId, Outcome> writes = new LinkedHashMap<>();
        writers.forEach(writer -> writer.addWritesTo(writes, partition));
        return writes;
    }
}
