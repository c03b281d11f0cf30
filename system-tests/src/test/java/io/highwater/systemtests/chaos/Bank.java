package io.highwater.systemtests.chaos;

import io.highwater.systemtests.chaos.Attempt.End;
import io.highwater.systemtests.chaos.BankHistory.Ends;
import io.highwater.systemtests.chaos.BankHistory.Sighting;
import io.highwater.systemtests.chaos.Injection.Step;
import io.highwater.systemtests.chaos.Teller.Habits;
import io.highwater.systemtests.support.KafkaClients;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** The run's transactional producers, and the live consumers of what they commit. */
final class Bank {
    /** Faults outlast the first one's transactions. The second gives up early, which leaves outcomes unknown. */
    private static final List<Habits> TELLERS = List.of(
            new Habits(true, Map.of("transaction.timeout.ms", 3000, "request.timeout.ms", 2000)),
            new Habits(
                    false, Map.of("transaction.timeout.ms", 10_000, "request.timeout.ms", 1000, "max.block.ms", 2000)),
            new Habits(false, Map.of("transaction.timeout.ms", 60_000, "request.timeout.ms", 5000)));

    private static final Map<String, String> READ_COMMITTED = Map.of("isolation.level", "read_committed");
    private static final Set<TransactionState> COMPLETE =
            Set.of(TransactionState.EMPTY, TransactionState.COMPLETE_COMMIT, TransactionState.COMPLETE_ABORT);
    private static final Duration QUICKEST_PACE = Duration.ofMillis(200);
    private static final int RECORDS_FOR_A_TRANSACTION = 60;

    /** A teller has one transaction at a time, and waits whenever any of its five or so partitions does. */
    private static final int LEAST_PERCENT = 5;

    private final KafkaClients clients;
    private final Duration pace;
    private final List<Teller> tellers;
    private final List<Reader<Sighting>> readers;

    /** The pace slows with the run's rate, so that the limit on its records also bounds this history. */
    Bank(long seed, KafkaClients clients, int recordsPerSecond) {
        this.clients = clients;
        this.pace = Duration.ofMillis(
                Math.max(QUICKEST_PACE.toMillis(), 1000L * RECORDS_FOR_A_TRANSACTION / recordsPerSecond));
        this.tellers = IntStream.range(0, TELLERS.size())
                .mapToObj(id -> new Teller(id, TELLERS.get(id), seed, clients))
                .toList();
        this.readers = List.of(
                reader("the patient auditor", READ_COMMITTED),
                // Its fetches begin and end in the middle of transactions.
                reader(
                        "the hasty auditor",
                        Map.of(
                                "isolation.level",
                                "read_committed",
                                "request.timeout.ms",
                                2000,
                                "max.partition.fetch.bytes",
                                300)));
    }

    /** The result completes after {@link #stopWriting}, when every teller has finished. */
    CompletableFuture<Void> start(Tasks tasks) {
        readers.forEach(reader -> tasks.start(reader::run));
        return tasks.startAll(
                tellers.stream().<Step>map(teller -> () -> teller.run(pace)).toList());
    }

    /** Becomes true once every teller has had one more commit acknowledged. */
    BooleanSupplier newCommitsAcknowledged() {
        Map<Teller, Long> marks = tellers.stream().collect(Collectors.toMap(teller -> teller, Bank::commits));
        return () -> tellers.stream().allMatch(teller -> commits(teller) > marks.get(teller));
    }

    /** A bank that does no business keeps its total, so each client must have done a part of the offered work. */
    List<String> shortfalls(Duration elapsed) {
        long least = Math.max(1, elapsed.dividedBy(pace) * LEAST_PERCENT / 100);
        Map<String, Long> work = new LinkedHashMap<>();
        tellers.forEach(teller -> work.put("teller " + teller.id() + " committed", commits(teller)));
        readers.forEach(reader -> work.put(
                reader.name() + " read",
                seenBy(reader).stream()
                        .map(Sighting::posting)
                        .map(posting -> List.of(posting.transfer().teller(), posting.attempt()))
                        .distinct()
                        .count()));
        return work.entrySet().stream()
                .filter(done -> done.getValue() < least)
                .map(done -> "too little work in the bank: under faults, %s %d transactions, where %d are needed"
                        .formatted(done.getKey(), done.getValue(), least))
                .toList();
    }

    void stopWriting() {
        tellers.forEach(Teller::stop);
    }

    /** A transaction that its coordinator has not completed, if there is one. */
    Optional<String> openTransaction() {
        try (Admin admin = clients.admin()) {
            return admin.listTransactions().all().toCompletionStage().toCompletableFuture().join().stream()
                    .filter(listed -> !COMPLETE.contains(listed.state()))
                    .map(TransactionListing::toString)
                    .findFirst();
        }
    }

    List<Ends> ends() {
        List<TopicPartition> partitions = Shape.partitionsOf(Shape.BANK);
        try (KafkaConsumer<byte[], byte[]> committed = clients.consumer(READ_COMMITTED);
                KafkaConsumer<byte[], byte[]> all = clients.consumer(Map.of())) {
            Map<TopicPartition, Long> stable = committed.endOffsets(partitions);
            Map<TopicPartition, Long> high = all.endOffsets(partitions);
            return partitions.stream()
                    .map(partition -> new Ends(partition.partition(), stable.get(partition), high.get(partition)))
                    .toList();
        }
    }

    /** What a new consumer finds. */
    List<Sighting> readLog() {
        List<Sighting> log = new ArrayList<>();
        clients.readAll(Shape.BANK, READ_COMMITTED, record -> log.add(sighting(record)));
        return log;
    }

    boolean readersReached(List<Sighting> log) {
        return readers.stream()
                .allMatch(reader -> log.stream().allMatch(last -> reader.nextOffset(last.partition()) > last.offset()));
    }

    List<String> readerFailures() {
        return readers.stream().flatMap(reader -> reader.failure().stream()).toList();
    }

    void stopReading() {
        readers.forEach(Reader::stop);
    }

    BankHistory history(List<Sighting> log, List<Ends> ends) {
        return new BankHistory(
                tellers.stream().flatMap(teller -> teller.attempts().stream()).toList(),
                tellers.stream().collect(Collectors.toMap(Teller::id, Teller::place)),
                tellers.stream().flatMap(teller -> teller.errors().stream()).toList(),
                readers.stream().collect(Collectors.toMap(Reader::name, Bank::seenBy)),
                log,
                ends);
    }

    private Reader<Sighting> reader(String name, Map<String, ?> settings) {
        return new Reader<>(name, Shape.BANK, Bank::sighting, clients, settings);
    }

    private static Sighting sighting(ConsumerRecord<byte[], byte[]> record) {
        return new Sighting(record.partition(), record.offset(), Posting.of(record.value()), System.nanoTime());
    }

    private static List<Sighting> seenBy(Reader<Sighting> reader) {
        return IntStream.range(0, Shape.PARTITIONS)
                .mapToObj(reader::seen)
                .flatMap(List::stream)
                .toList();
    }

    private static long commits(Teller teller) {
        return teller.attempts().stream()
                .filter(attempt -> attempt.end() == End.COMMITTED)
                .count();
    }
}
