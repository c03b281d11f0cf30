package io.highwater.benchmarks;

import io.highwater.benchmarks.cluster.BenchmarkFailure;
import io.highwater.benchmarks.cluster.ManagedCluster;
import io.highwater.benchmarks.report.Target;
import io.highwater.benchmarks.workload.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line. */
@Command(
        name = "bin/benchmark",
        sortOptions = false,
        usageHelpWidth = 110,
        description = "Measures Highwater beside Apache Kafka, or any Kafka-protocol cluster, and prints a table.")
final class Options {
    /** Keeps record numbers within what the verifier can track. */
    private static final int MAX_ROUND_LIMIT_MB = 1_000_000;

    private static final int MAX_SECONDS = 3600;
    private static final int MAX_BROKERS = 5;

    private static final Set<Scenario.Group> HIGHWATER_ONLY = Set.of(
            Scenario.Group.SLOW_SYNC,
            Scenario.Group.SOAK,
            Scenario.Group.REST,
            Scenario.Group.MOVE,
            Scenario.Group.REFUSALS,
            Scenario.Group.ALONE);

    enum Product {
        HIGHWATER,
        KAFKA
    }

    @Parameters(
            paramLabel = "WORKLOAD",
            description = {
                "produce: produce-large, produce-defaults, produce-small",
                "consume: consume-live, consume-backlog, consume-disk",
                "latency: latency-10k, latency-wide, latency-1k",
                "commits: commits-16, commits-1",
                "transactions: transactions-16, transactions-1",
                "joining: {first-record,rebalance}-{classic,consumer}",
                "wide: records-{10b,10kb,900kb}, codec-{gzip,snappy,lz4,zstd}, keyed,",
                "  partitions-{1,300,3000}, {producers,consumers}-{16,200}, acks-{0,1},",
                "  acks-1-latency, drain, retention, compaction-{writes,pass}, catch-up,",
                "  topics, time-lookups",
                "failover: {leader,follower}-{killed,frozen,stopped},",
                "  leader-killed-wide, leader-frozen-tuned, leader-stopped-acks1",
                "produce-slow-sync, idle, restart",
                "targets: all that have a target",
                "rest (with --only highwater): rest-records, rest-polls, rest-wide, rest-wide-topics",
                "soak, move, refusals (with --only highwater)",
                "endurance, size (each alone, with --only highwater)",
                "Name workloads or their groups. Default: produce to joining."
            })
    List<String> workloads = new ArrayList<>();

    @Option(names = "--rounds", paramLabel = "N", description = "Reported rounds. Default: by workload.")
    Optional<Integer> rounds = Optional.empty();

    @Option(names = "--duration", paramLabel = "SECONDS", description = "A round's timed part. Default: by workload.")
    Optional<Integer> durationSeconds = Optional.empty();

    @Option(
            names = "--warm-up",
            paramLabel = "SECONDS",
            description = "Least full load on each system before measuring; 0 for none. Default: ${DEFAULT-VALUE}.")
    int warmUpSeconds = 200;

    @Option(
            names = "--round-limit",
            paramLabel = "MB",
            description = "Ends a round at full speed after this many MB of records. Default: ${DEFAULT-VALUE}.")
    int roundLimitMegabytes = 4000;

    @Option(names = "--only", paramLabel = "SYSTEM", description = "Start only highwater or only kafka.")
    Optional<Product> only = Optional.empty();

    @Option(names = "--bootstrap", paramLabel = "HOST:PORT", description = "Start nothing; drive this cluster.")
    Optional<String> bootstrap = Optional.empty();

    @Option(
            names = "--client-config",
            paramLabel = "FILE",
            description = "Properties for every client, such as those for TLS or SASL.")
    Optional<Path> clientConfig = Optional.empty();

    @Option(names = "--tls", description = "TLS on both systems, for clients and between their nodes.")
    boolean tls;

    @Option(
            names = "--replication-factor",
            paramLabel = "N",
            description = "Above 3, also the number of brokers. Default: ${DEFAULT-VALUE}.")
    short replicationFactor = 3;

    @Option(
            names = "--kafka-port",
            paramLabel = "PORT",
            description = "Kafka's first port; each broker takes the next. Default: ${DEFAULT-VALUE}.")
    int kafkaPort = 29091;

    @Option(
            names = "--dir",
            paramLabel = "DIR",
            description = "Where the clusters' data goes, in a new subdirectory. Default: benchmarks/target.")
    Optional<Path> directory = Optional.empty();

    @Option(
            names = "--report",
            paramLabel = "DIR",
            description = "Keep tables and charts there. Each workload replaces its own rows as it finishes.")
    Optional<Path> report = Optional.empty();

    @Option(names = "--no-references", description = "Leave out the ceiling, and Kafka with flush.messages=1.")
    boolean noReferences;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this text.")
    boolean help;

    /** @throws IllegalArgumentException if the options make no sense, before anything has been started */
    List<Scenario> validScenarios() {
        requireBetween("--rounds", rounds.orElse(1), 1, 1000);
        requireBetween("--duration", durationSeconds.orElse(1), 1, MAX_SECONDS);
        requireBetween("--warm-up", warmUpSeconds, 0, MAX_SECONDS);
        requireBetween("--round-limit", roundLimitMegabytes, 1, MAX_ROUND_LIMIT_MB);
        requireBetween("--kafka-port", kafkaPort, 1, 65_535 - MAX_BROKERS);
        requireBetween(
                "--replication-factor", replicationFactor, 1, bootstrap.isPresent() ? Short.MAX_VALUE : MAX_BROKERS);
        if (bootstrap.isPresent() && only.isPresent()) {
            throw new IllegalArgumentException("--bootstrap starts no system, so leave out --only.");
        }
        if (report.isPresent() && (!products().contains(Product.HIGHWATER) || clientConfig.isPresent())) {
            throw new IllegalArgumentException("--report is for Highwater as the benchmark starts it, with the usual"
                    + " clients: leave out --bootstrap, --only kafka and --client-config.");
        }
        List<String> names = workloads.stream()
                .flatMap(name -> name.equals("targets") ? Target.workloads().stream() : Stream.of(name))
                .toList();
        List<Scenario> scenarios = Scenario.select(names, bootstrap.isEmpty(), replicationFactor);
        if (tls
                && (bootstrap.isPresent()
                        || scenarios.stream().map(Scenario::group).anyMatch(HIGHWATER_ONLY::contains))) {
            throw new IllegalArgumentException("--tls is for the workloads that both systems run, on clusters that the"
                    + " benchmark starts. With --bootstrap, use --client-config.");
        }
        if (brokers() > ManagedCluster.BROKERS.size()
                && scenarios.stream().map(Scenario::group).anyMatch(HIGHWATER_ONLY::contains)) {
            throw new IllegalArgumentException("A factor above 3 is for the workloads that both systems run.");
        }
        if (scenarios.stream().anyMatch(scenario -> scenario.group() == Scenario.Group.FAILOVER)
                && (bootstrap.isPresent() || replicationFactor < 3)) {
            throw new IllegalArgumentException("Failover kills one of three replicas on a cluster that the benchmark"
                    + " started: leave out --bootstrap and --replication-factor.");
        }
        if (scenarios.stream().anyMatch(scenario -> scenario.group() == Scenario.Group.SLOW_SYNC)
                && !products().contains(Product.HIGHWATER)) {
            throw new IllegalArgumentException("produce-slow-sync slows Highwater's syncs: leave out --only kafka.");
        }
        if (scenarios.stream().anyMatch(scenario -> scenario.group() == Scenario.Group.SOAK)
                && !products().equals(List.of(Product.HIGHWATER))) {
            throw new IllegalArgumentException("soak reads Highwater's own counters, so it needs --only highwater.");
        }
        if (scenarios.stream().anyMatch(scenario -> scenario.group() == Scenario.Group.REST)
                && !products().equals(List.of(Product.HIGHWATER))) {
            throw new IllegalArgumentException(
                    "Only Highwater has a REST API, so the rest workloads need --only highwater.");
        }
        if (scenarios.stream().anyMatch(scenario -> scenario.group() == Scenario.Group.MOVE)
                && (!products().equals(List.of(Product.HIGHWATER)) || replicationFactor < 3)) {
            throw new IllegalArgumentException(
                    "move uses Highwater's admin API, so it needs --only highwater, and three replicas.");
        }
        if (scenarios.stream().anyMatch(scenario -> scenario.group() == Scenario.Group.REFUSALS)
                && !products().equals(List.of(Product.HIGHWATER))) {
            throw new IllegalArgumentException(
                    "refusals mistreats a Highwater cluster that the benchmark started, so it needs --only highwater.");
        }
        if (scenarios.stream().anyMatch(scenario -> scenario.group() == Scenario.Group.ALONE)
                && (scenarios.size() > 1 || rounds.orElse(1) > 1 || !products().equals(List.of(Product.HIGHWATER)))) {
            throw new IllegalArgumentException("endurance and size each need a new Highwater cluster to themselves:"
                    + " name one workload, with --only highwater and without --rounds.");
        }
        return scenarios.stream().map(this::adjust).toList();
    }

    Scenario adjust(Scenario scenario) {
        return scenario.withRounds(rounds.orElse(scenario.rounds()))
                .withDuration(durationSeconds.map(Duration::ofSeconds).orElse(scenario.duration()));
    }

    List<Product> products() {
        return bootstrap.isPresent() ? List.of() : only.map(List::of).orElse(List.of(Product.values()));
    }

    /** The references explain the comparison in the usual set-up, and would only take time in any other. */
    boolean withReferences() {
        return !noReferences && products().size() > 1 && variant().isEmpty() && clientConfig.isEmpty();
    }

    /** What sets the clusters apart from the usual ones; empty if nothing does. */
    String variant() {
        return Stream.of(tls ? "TLS" : "", replicationFactor == 3 ? "" : "factor " + replicationFactor)
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(", "));
    }

    /** The options that bear on the figures, as they would be typed. */
    String describe() {
        return "--warm-up " + warmUpSeconds + " --round-limit " + roundLimitMegabytes
                + rounds.map(count -> " --rounds " + count).orElse("")
                + durationSeconds.map(seconds -> " --duration " + seconds).orElse("")
                + only.map(system -> " --only " + system.name().toLowerCase(Locale.ROOT))
                        .orElse("")
                + (tls ? " --tls" : "")
                + (replicationFactor == 3 ? "" : " --replication-factor " + replicationFactor)
                + (noReferences ? " --no-references" : "");
    }

    int brokers() {
        return Math.max(replicationFactor, ManagedCluster.BROKERS.size());
    }

    long roundLimitBytes() {
        return roundLimitMegabytes * 1_000_000L;
    }

    Properties clientSettings() {
        Properties settings = new Properties();
        clientConfig.ifPresent(file -> {
            try (var reader = Files.newBufferedReader(file)) {
                settings.load(reader);
            } catch (IOException e) {
                throw new BenchmarkFailure("Cannot read --client-config", e);
            }
        });
        return settings;
    }

    private static void requireBetween(String option, int value, int lowest, int highest) {
        if (value < lowest || value > highest) {
            throw new IllegalArgumentException(
                    option + " must be between " + lowest + " and " + highest + ", not " + value + ".");
        }
    }
}
