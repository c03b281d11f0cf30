package io.highwater.systemtests.chaos;

import io.highwater.systemtests.chaos.BankHistory.Ends;
import io.highwater.systemtests.chaos.BankHistory.Sighting;
import io.highwater.systemtests.chaos.Injection.Step;
import io.highwater.systemtests.chaos.PartitionHistory.Entry;
import io.highwater.systemtests.support.KafkaClients;
import io.highwater.testkit.LocalCluster;
import io.highwater.testkit.NodeProcess;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;

/** One run on a cluster that serves: load, faults, healing, and then the checks. */
final class ChaosRun {
    /** Covers the clients' 30 s request timeout, and TCP's growing pauses on a link that was cut. */
    private static final Duration HEAL_LIMIT = Duration.ofMinutes(2);

    /** More than the launcher allows for a stop and a start. */
    private static final Duration ROUND_LIMIT = Duration.ofMinutes(5);

    private static final int POLL_MILLIS = 250;

    private final Shape shape;
    private final LocalCluster cluster;
    private final Timeline timeline;
    private final Report report;
    private final Tasks tasks;
    private final ClusterView view;
    private final Supervisor supervisor;
    private final Injections injections;

    ChaosRun(
            Shape shape,
            LocalCluster cluster,
            Optional<Network> network,
            Tasks tasks,
            Timeline timeline,
            Report report) {
        this.shape = shape;
        this.cluster = cluster;
        this.tasks = tasks;
        this.timeline = timeline;
        this.report = report;
        this.view = new ClusterView(cluster);
        this.supervisor = new Supervisor(cluster);
        this.injections = new Injections(cluster, supervisor, network);
    }

    void run(long seed, Schedule schedule, Duration duration, int recordsPerSecond) throws InterruptedException {
        UUID topicId = view.createTopic(Shape.TOPIC, shape);
        UUID bankId = view.createTopic(Shape.BANK, shape);
        Workload workload = new Workload(seed, KafkaClients.of(cluster));
        Bank bank = new Bank(seed, KafkaClients.of(cluster), recordsPerSecond);
        CompletableFuture<Void> writing = workload.start(tasks, recordsPerSecond);
        CompletableFuture<Void> banking = bank.start(tasks);
        await("The first writes were not acknowledged", HEAL_LIMIT, workload.newWritesAcknowledged());
        await("The first commits were not acknowledged", HEAL_LIMIT, bank.newCommitsAcknowledged());

        long start = System.nanoTime();
        // A consumer that was stopped ends the faults but not the run: the checks will say what was lost.
        for (int round = 1;
                since(start).compareTo(duration) < 0
                        && workload.readerFailures().isEmpty()
                        && bank.readerFailures().isEmpty();
                round++) {
            play(round, schedule.next());
        }
        long offered = since(start).toSeconds() * recordsPerSecond / Shape.PARTITIONS;
        workload.progress().forEach(progress -> progress.shortfall(offered).ifPresent(report::fail));
        bank.shortfalls(since(start)).forEach(report::fail);

        timeline.say("The faults are over.");
        heal();
        BooleanSupplier committing = bank.newCommitsAcknowledged();
        await("Not every producer could write to every partition", HEAL_LIMIT, workload.newWritesAcknowledged());
        await("Not every teller could commit", HEAL_LIMIT, committing);
        workload.stopWriting();
        bank.stopWriting();
        await("The last writes were not answered", HEAL_LIMIT, writing::isDone);
        await("The last transactions did not end", HEAL_LIMIT, banking::isDone);
        timeline.say("Checking, after %d leader epochs.", view.leaderEpochs());

        List<Long> records = check(workload);
        List<Long> bankRecords = check(bank);
        // A follower that is behind at this moment is slow, not wrong.
        heal();
        supervisor.stopAll();
        compareReplicas(Shape.TOPIC, topicId, records);
        compareReplicas(Shape.BANK, bankId, bankRecords);
    }

    /** Returns the number of records in each partition. */
    private List<Long> check(Workload workload) throws InterruptedException {
        List<List<Entry>> logs = workload.readLogs();
        try {
            await(
                    "The live consumers did not reach the end",
                    HEAL_LIMIT,
                    () -> workload.readersReached(logs)
                            || !workload.readerFailures().isEmpty());
        } finally {
            workload.stopReading();
            workload.readerFailures().forEach(report::fail);
            for (int partition = 0; partition < Shape.PARTITIONS; partition++) {
                report.check(workload.history(partition, logs.get(partition)));
            }
        }
        return logs.stream().map(log -> (long) log.size()).toList();
    }

    /** Returns the number of records in each partition, with the aborted ones and the markers. */
    private List<Long> check(Bank bank) throws InterruptedException {
        awaitNo("A transaction did not end", HEAL_LIMIT, bank::openTransaction);
        // Every marker is committed now, so the last stable offsets have nothing to wait for.
        List<Ends> ends = bank.ends();
        List<Sighting> log = bank.readLog();
        try {
            await(
                    "The bank's live consumers did not reach the end",
                    HEAL_LIMIT,
                    () -> bank.readersReached(log) || !bank.readerFailures().isEmpty());
        } finally {
            bank.stopReading();
            bank.readerFailures().forEach(report::fail);
            report.check(bank.history(log, ends));
        }
        return ends.stream().map(Ends::highWatermark).toList();
    }

    private void play(int number, Schedule.Round round) throws InterruptedException {
        if (round.healFirst()) {
            heal();
        }
        Thread.sleep(round.rest().toMillis());
        supervisor.requireNoExit();
        Targets targets = new Targets(shape, view.leaders(), view.activeController());
        List<Step> steps = new ArrayList<>();
        for (Fault fault : round.faults()) {
            Injection injection = injections.aim(fault, targets);
            report.injected(fault.kind());
            steps.add(() -> inject("round %d: %s".formatted(number, fault.kind()), fault, injection));
        }
        await("Round " + number + " did not end", ROUND_LIMIT, tasks.startAll(steps)::isDone);
    }

    private void inject(String name, Fault fault, Injection injection) throws IOException, InterruptedException {
        Thread.sleep(fault.delay().toMillis());
        timeline.say("%s: %s", name, injection.victims());
        injection.cause().run();
        if (!injection.remedies().isEmpty()) {
            Thread.sleep(fault.hold().toMillis());
            timeline.say("%s is undone", name);
            tasks.startAll(injection.remedies()).join();
        }
    }

    private void heal() throws InterruptedException {
        long start = System.nanoTime();
        awaitNo("The cluster did not heal", HEAL_LIMIT, view::ailment);
        timeline.say("The cluster is whole, after %.1f s.", since(start).toMillis() / 1000.0);
    }

    private void compareReplicas(String topic, UUID topicId, List<Long> records) {
        List<List<StoredReplica>> brokers = new ArrayList<>();
        for (NodeProcess broker : cluster.brokers()) {
            try {
                brokers.add(StoredReplica.readAll(broker.toString(), broker.dataDirectory(), topicId));
            } catch (IOException e) {
                throw new ChaosFailure("The logs of " + broker + " cannot be read: " + e.getMessage());
            }
        }
        IntStream.range(0, Shape.PARTITIONS)
                .forEach(partition -> report.compare(
                        new TopicPartition(topic, partition),
                        brokers.stream()
                                .map(replicas -> replicas.get(partition))
                                .toList(),
                        records.get(partition)));
    }

    private void await(String failure, Duration limit, BooleanSupplier done) throws InterruptedException {
        awaitNo(failure, limit, () -> done.getAsBoolean() ? Optional.empty() : Optional.of(""));
    }

    /** Every wait also notices a node that has ended and a task that has failed. */
    private void awaitNo(String failure, Duration limit, Supplier<Optional<String>> obstacles)
            throws InterruptedException {
        long start = System.nanoTime();
        while (true) {
            supervisor.requireNoExit();
            Optional<String> obstacle = obstacles.get();
            tasks.requireNoFailure();
            if (obstacle.isEmpty()) {
                return;
            }
            if (since(start).compareTo(limit) > 0) {
                throw new ChaosFailure("%s within %d s. %s"
                        .formatted(failure, limit.toSeconds(), obstacle.get())
                        .strip());
            }
            Thread.sleep(POLL_MILLIS);
        }
    }

    private static Duration since(long nanos) {
        return Duration.ofNanos(System.nanoTime() - nanos);
    }
}
