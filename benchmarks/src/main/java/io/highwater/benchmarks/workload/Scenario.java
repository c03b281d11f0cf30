package io.highwater.benchmarks.workload;

import static io.highwater.benchmarks.workload.Failover.Fault.FROZEN;
import static io.highwater.benchmarks.workload.Failover.Fault.KILLED;
import static io.highwater.benchmarks.workload.Failover.Fault.SLOW_DISK;
import static io.highwater.benchmarks.workload.Failover.Fault.STOPPED;
import static io.highwater.benchmarks.workload.Failover.Victim.FOLLOWER;
import static io.highwater.benchmarks.workload.Failover.Victim.LEADER;
import static io.highwater.benchmarks.workload.Writer.LARGE_BATCHES;

import io.highwater.benchmarks.offences.Offence;
import io.highwater.benchmarks.workload.Failover.Load;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.GroupProtocol;
import org.apache.kafka.clients.producer.ProducerConfig;

/** A workload as the command line names it, with the number and length of rounds that suit it. */
public record Scenario(String name, Group group, Workload workload, int rounds, Duration duration) {
    private static final int PARTITIONS = 6;
    private static final Produce LARGE = new Produce(PARTITIONS, LARGE_BATCHES);
    private static final Produce SMALL = new Produce(PARTITIONS, Map.of());
    private static final Produce GZIP = new Produce(PARTITIONS, Map.of(ProducerConfig.COMPRESSION_TYPE_CONFIG, "gzip"));

    /** Full load, also used to warm JVMs that would otherwise meet only a light one. */
    public static final Scenario FULL_LOAD = of("produce-defaults", Group.PRODUCE, SMALL, 5, 6);

    /** Heaviest first, so that each leaves the JVMs warmer for the next; failover last, as it restarts them. */
    private static final List<Scenario> COMPARED = List.of(
            of("produce-large", Group.PRODUCE, LARGE, 5, 8),
            FULL_LOAD,
            of("produce-small", Group.PRODUCE, SMALL.withSize(100), 5, 4),
            of("consume-live", Group.CONSUME, new ConsumeLive(PARTITIONS), 5, 4),
            of("consume-backlog", Group.CONSUME, new Consume(PARTITIONS, 1_000_000, 1, false), 5, 0),
            of("consume-disk", Group.CONSUME, new Consume(PARTITIONS, 1_000_000, 1, true), 5, 0),
            of("latency-10k", Group.LATENCY, new FixedRate(PARTITIONS, 10_000), 5, 5),
            of("latency-wide", Group.LATENCY, new FixedRate(300, 5_000), 5, 5),
            of("latency-1k", Group.LATENCY, new FixedRate(PARTITIONS, 1_000), 5, 5),
            of("commits-16", Group.COMMITS, new Commits(PARTITIONS, 16), 3, 5),
            of("commits-1", Group.COMMITS, new Commits(PARTITIONS, 1), 3, 3),
            of("transactions-16", Group.TRANSACTIONS, new Transactions(PARTITIONS, 16), 5, 5),
            of("transactions-1", Group.TRANSACTIONS, new Transactions(PARTITIONS, 1), 5, 3),
            of("first-record-classic", Group.JOINING, new FirstRecord(PARTITIONS, GroupProtocol.CLASSIC), 5, 0),
            of("first-record-consumer", Group.JOINING, new FirstRecord(PARTITIONS, GroupProtocol.CONSUMER), 5, 0),
            of("rebalance-classic", Group.JOINING, new Rebalance(200, 100, GroupProtocol.CLASSIC), 3, 1),
            of("rebalance-consumer", Group.JOINING, new Rebalance(200, 100, GroupProtocol.CONSUMER), 3, 1),
            of("produce-slow-sync", Group.SLOW_SYNC, new SlowSync(LARGE, Duration.ofMillis(5)), 5, 5),
            of("rest-records", Group.REST, new RestRecords(PARTITIONS, LARGE_BATCHES), 3, 8),
            of("rest-polls", Group.REST, new RestPolls(1_000), 3, 2),
            of("rest-wide", Group.REST, new RestWide(1, 10_000), 1, 0),
            of("rest-wide-topics", Group.REST, new RestWide(10_000, 1), 1, 0),
            of("soak", Group.SOAK, new Soak(List.of(LARGE, SMALL, SMALL, SMALL, GZIP, GZIP)), 1, 600),
            of("idle", Group.IDLE, new Idle(3_000), 3, 10),
            of("restart", Group.RESTART, new Restart(PARTITIONS, LARGE_BATCHES), 5, 0),
            failover("leader-killed", new Failover(LEADER, KILLED, Load.DEFAULTS)),
            failover("leader-killed-wide", new Failover(LEADER, KILLED, Load.WIDE)),
            failover("follower-killed", new Failover(FOLLOWER, KILLED, Load.DEFAULTS)),
            failover("leader-frozen", new Failover(LEADER, FROZEN, Load.DEFAULTS)),
            failover("leader-frozen-tuned", new Failover(LEADER, FROZEN, Load.SHORT_TIMEOUT)),
            failover("follower-frozen", new Failover(FOLLOWER, FROZEN, Load.DEFAULTS)),
            failover("follower-disk-slow", new Failover(FOLLOWER, SLOW_DISK, Load.DEFAULTS)),
            failover("leader-stopped", new Failover(LEADER, STOPPED, Load.DEFAULTS)),
            failover("leader-stopped-acks1", new Failover(LEADER, STOPPED, Load.LEADER_ACKS)),
            failover("follower-stopped", new Failover(FOLLOWER, STOPPED, Load.DEFAULTS)),
            of("endurance", Group.ALONE, new Endurance(), 1, 3600),
            of("size", Group.ALONE, new Size(), 1, 1),
            // It leaves a fourth broker behind.
            of("move", Group.MOVE, new Move(PARTITIONS, 1_000), 3, 40));

    private static final List<Scenario> ALL = Stream.of(
                    COMPARED.stream().filter(scenario -> scenario.group.measuresSpeed()),
                    WideScenarios.all().stream(),
                    COMPARED.stream().filter(scenario -> !scenario.group.measuresSpeed()),
                    Stream.of(Offence.values()).map(Scenario::refusal))
            .flatMap(part -> part)
            .toList();

    public enum Group {
        PRODUCE,
        CONSUME,
        LATENCY,
        COMMITS,
        TRANSACTIONS,
        JOINING,
        SLOW_SYNC,
        REST,
        SOAK,
        MOVE,
        IDLE,
        RESTART,
        FAILOVER,
        /** Each needs a Highwater cluster that nothing else has used. */
        ALONE,
        REFUSALS,
        WIDE;

        /** These need warm JVMs. The others depend on timeouts, or have no rival to be fair to. */
        public boolean measuresSpeed() {
            return this != REST
                    && this != SLOW_SYNC
                    && this != IDLE
                    && this != RESTART
                    && this != SOAK
                    && this != MOVE
                    && this != FAILOVER
                    && this != ALONE
                    && this != REFUSALS;
        }

        /** These keep the brokers busy enough to warm them. */
        public boolean runsAtFullSpeed() {
            return this == PRODUCE || this == COMMITS || this == TRANSACTIONS;
        }
    }

    /** The scenarios with these names or in these groups; for no name, those that measure speed, but for the wide ones. */
    public static List<Scenario> select(List<String> names) {
        for (String name : names) {
            if (ALL.stream().noneMatch(scenario -> scenario.answersTo(name))) {
                throw new IllegalArgumentException(
                        "There is no workload '" + name + "'. Choose from "
                                + ALL.stream().map(Scenario::name).collect(Collectors.joining(", "))
                                + ", or the groups produce, consume, latency, commits, transactions, joining, wide, rest, failover and refusals.");
            }
        }
        return ALL.stream()
                .filter(scenario -> names.isEmpty()
                        ? scenario.group.measuresSpeed() && scenario.group != Group.WIDE
                        : names.stream().anyMatch(scenario::answersTo))
                .toList();
    }

    /** The same, less those that cannot run on such a cluster. To ask for one of those by its own name is an error. */
    public static List<Scenario> select(List<String> names, boolean ownCluster, int replicationFactor) {
        Map<Boolean, List<Scenario>> canRun = select(names).stream()
                .collect(Collectors.partitioningBy(one -> one.workload.canRun(ownCluster, replicationFactor)));
        for (Scenario scenario : canRun.getOrDefault(false, List.of())) {
            if (names.contains(scenario.name)) {
                throw new IllegalArgumentException(scenario.name + " cannot run on such a cluster: leave out "
                        + (ownCluster ? "--replication-factor." : "--bootstrap."));
            }
        }
        return canRun.getOrDefault(true, List.of());
    }

    public Scenario withRounds(int count) {
        return new Scenario(name, group, workload, count, duration);
    }

    public Scenario withDuration(Duration length) {
        return new Scenario(name, group, workload, rounds, length);
    }

    private boolean answersTo(String word) {
        return name.equals(word) || group.name().toLowerCase(Locale.ROOT).equals(word);
    }

    private static Scenario refusal(Offence offence) {
        String name = offence.name().toLowerCase(Locale.ROOT).replace('_', '-');
        return new Scenario(name, Group.REFUSALS, new Refusals(offence), 1, Duration.ofMillis(500));
    }

    private static Scenario failover(String name, Failover workload) {
        return of(name, Group.FAILOVER, workload, 3, 1);
    }

    private static Scenario of(String name, Group group, Workload workload, int rounds, int seconds) {
        return new Scenario(name, group, workload, rounds, Duration.ofSeconds(seconds));
    }
}
