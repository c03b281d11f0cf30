package io.highwater.systemtests.simulation;

import io.highwater.broker.replication.Acks;
import io.highwater.metadata.PartitionId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Transactional loops of both protocols, whose instances die and linger as zombies, and the check of what they did. */
final class TransactionWorkload {
    static final String TOPIC = "ledger";
    static final int LONGEST_TIMEOUT_MILLIS = 4_000;
    private static final int PARTITIONS = 3;

    private final Cluster cluster;
    private final Scheduler scheduler;
    private final Coordination coordination;
    private final List<PartitionId> partitions;
    private final List<Attempt> attempts = new ArrayList<>();
    private final Map<TransactionRequests, TransactionalProducer> newest = new LinkedHashMap<>();
    private final List<TransactionalProducer> instances = new ArrayList<>();
    private final int keys;

    /** Its records and tombstones lie between those of the transactions in one partition. */
    private final Producer plain;

    private boolean running = true;

    /** One transaction, as its producer knows it. */
    static final class Attempt {
        final String id;
        final long input;
        final int serial;
        final List<PartitionId> partitions;
        /** Only the older protocol tells it to the producer. */
        long number = -1;

        boolean commitSent;
        boolean commitAcknowledged;

        Attempt(String id, long input, int serial, List<PartitionId> partitions) {
            this.id = id;
            this.input = input;
            this.serial = serial;
            this.partitions = partitions;
        }

        String text(int index) {
            return "%s/%d/%d/%d".formatted(id, input, serial, index);
        }
    }

    TransactionWorkload(Cluster cluster) {
        this.cluster = cluster;
        scheduler = cluster.scheduler;
        coordination = new Coordination(cluster, assignments(2), assignments(1));
        Map<String, String> cleanup = Workload.someCleanup(scheduler);
        cluster.trace.note("the ledger has %s", cleanup);
        keys = scheduler.oneOf(List.of(2, 10, 100));
        UUID topicId = cluster.createTopic(TOPIC, assignments(PARTITIONS), cleanup);
        cluster.await("the topic", 1_000, () -> cluster.image().topic(topicId) != null);
        partitions = IntStream.range(0, PARTITIONS)
                .mapToObj(index -> new PartitionId(topicId, index))
                .toList();
        if (scheduler.chance(0.5)) {
            coordination.calls.unreliable.begin();
        }
        Stream.of("older", "newer")
                .forEach(id -> start(new TransactionRequests(cluster, coordination, id, id.equals("newer"))));
        boolean compacted = cleanup.get("cleanup.policy").contains("compact");
        plain = new Producer(cluster, new Client(cluster, TOPIC, 0), Acks.ALL, true, compacted);
        plain.start(scheduler.oneOf(List.of(100, 300)), 1_000);
        scheduler.repeat(100, this::supervise);
        scheduler.repeat(25, () -> {
            new CommittedReads(cluster, scheduler.oneOf(partitions)).readSomewhere();
            return running;
        });
    }

    PartitionId input() {
        return partitions.get(0);
    }

    String someKey() {
        return "k" + scheduler.between(1, keys);
    }

    boolean running() {
        return running;
    }

    Attempt attempt(String id, long input) {
        List<PartitionId> written = Stream.generate(() -> scheduler.oneOf(partitions))
                .limit(scheduler.between(1, 4))
                .toList();
        Attempt attempt = new Attempt(id, input, attempts.size(), written);
        attempts.add(attempt);
        return attempt;
    }

    /** Waits until every id has committed once more, and then lets the producers finish. */
    void windDown() {
        coordination.calls.unreliable.end();
        int before = attempts.size();
        for (TransactionRequests requests : List.copyOf(newest.keySet())) {
            cluster.await(
                    "a commit of " + requests.id(),
                    60_000,
                    () -> attempts.subList(before, attempts.size()).stream()
                            .anyMatch(attempt -> attempt.commitAcknowledged && attempt.id.equals(requests.id())));
        }
        running = false;
        plain.stop();
    }

    boolean finished() {
        return plain.finished() && instances.stream().allMatch(TransactionalProducer::ended);
    }

    /** On a cluster that has healed. Returns how many transactions are committed. */
    int check() {
        scheduler.runFor(CallNetwork.LONGEST_DELAY_MILLIS + LONGEST_TIMEOUT_MILLIS + 2_000);
        Map<String, Integer> visible = new HashMap<>();
        for (PartitionId partition : partitions) {
            Ledger ledger = Ledger.of(cluster, partition);
            if (!ledger.open().isEmpty()) {
                throw new Violation(partition, "the transaction of %s never ends", ledger.open());
            }
            new CommittedReads(cluster, partition).requireAllStable();
            requireOwnMarkers(partition, ledger);
            ledger.committed().forEach(text -> visible.merge(text, 1, Integer::sum));
        }
        List<Attempt> committed = attempts.stream()
                .filter(attempt -> isCommitted(attempt, visible))
                .toList();
        for (TransactionRequests requests : newest.keySet()) {
            List<Long> inputs = committed.stream()
                    .filter(attempt -> attempt.id.equals(requests.id()))
                    .map(attempt -> attempt.input)
                    .toList();
            long offset = committedOffset(requests);
            if (!inputs.equals(LongStream.range(0, offset).boxed().toList())) {
                throw new Violation(
                        null, "%s has committed offset %d, and the inputs %s", requests.id(), offset, inputs);
            }
        }
        return committed.size();
    }

    /** A record that came after its own marker would have held the LSO for ever, had its producer not gone on. */
    private void requireOwnMarkers(PartitionId partition, Ledger ledger) {
        for (Ledger.Ended ended : ledger.ended()) {
            for (Batch batch : ended.batches()) {
                long own = attempts.get(Integer.parseInt(batch.text().split("/")[2])).number;
                if (own >= 0 && own != ended.number()) {
                    throw new Violation(
                            partition, "%s of transaction %d is ended by marker %d", batch.text(), own, ended.number());
                }
            }
        }
    }

    private static boolean isCommitted(Attempt attempt, Map<String, Integer> visible) {
        List<Integer> copies = IntStream.range(0, attempt.partitions.size())
                .mapToObj(index -> visible.getOrDefault(attempt.text(index), 0))
                .toList();
        boolean all = copies.stream().allMatch(count -> count == 1);
        boolean none = copies.stream().allMatch(count -> count == 0);
        String flaw = !all && !none
                ? "is torn"
                : all && !attempt.commitSent
                        ? "was never committed"
                        : none && attempt.commitAcknowledged ? "is lost" : null;
        if (flaw != null) {
            throw new Violation(
                    null, "transaction %s %s: its records are visible %s times", attempt.text(0), flaw, copies);
        }
        return all;
    }

    private long committedOffset(TransactionRequests requests) {
        Receipt<Long> offset = new Receipt<>();
        for (int tries = 0; tries < 100 && !offset.succeeded(); tries++) {
            int leader = cluster.image().partition(requests.groupPartition()).leader();
            requests.fetchOffset(input())
                    .arrival()
                    .accept(cluster.machine(leader).process(), offset);
            scheduler.runUntil(offset::succeeded, 200);
        }
        return offset.result();
    }

    private boolean supervise() {
        if (running) {
            for (TransactionRequests requests : List.copyOf(newest.keySet())) {
                TransactionalProducer instance = newest.get(requests);
                if (scheduler.chance(0.02)) {
                    instance.end();
                }
                if (scheduler.chance(instance.ended() ? 0.3 : 0.02)) {
                    start(requests);
                }
            }
        }
        return running;
    }

    private void start(TransactionRequests requests) {
        TransactionalProducer instance = new TransactionalProducer(this, requests);
        newest.put(requests, instance);
        instances.add(instance);
    }

    private List<List<Integer>> assignments(int count) {
        return Stream.generate(() -> {
                    List<Integer> brokers = new ArrayList<>(
                            cluster.machines.stream().map(machine -> machine.id).toList());
                    Collections.shuffle(brokers, new Random(scheduler.nextLong()));
                    return brokers.subList(0, 3);
                })
                .limit(count)
                .toList();
    }
}
