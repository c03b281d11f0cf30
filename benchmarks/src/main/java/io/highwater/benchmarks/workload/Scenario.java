package io.highwater.benchmarks.workload;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerConfig;

/** A workload as the command line names it, with the number and length of rounds that suit it. */
public record Scenario(String name, Group group, Workload workload, int rounds, Duration duration) {
    private static final int PARTITIONS = 6;
    private static final Map<String, Object> LARGE_BATCHES = Map.of(ProducerConfig.BATCH_SIZE_CONFIG, 256 * 1024);

    /** Heaviest first, so that each leaves the JVMs warmer for the next; failover last, as it restarts them. */
    public static final List<Scenario> ALL = Stream.concat(
                    Stream.of(
                            of("produce-large", Group.PRODUCE, new Produce(PARTITIONS, LARGE_BATCHES), 5, 8),
                            of("produce-defaults", Group.PRODUCE, new Produce(PARTITIONS, Map.of()), 5, 6),
                            of("consume", Group.CONSUME, new Consume(PARTITIONS, LARGE_BATCHES), 3, 0),
                            of("latency-10k", Group.LATENCY, new FixedRate(PARTITIONS, 10_000), 3, 5),
                            of("latency-wide", Group.LATENCY, new FixedRate(300, 5_000), 3, 5),
                            of("latency-1k", Group.LATENCY, new FixedRate(PARTITIONS, 1_000), 3, 5)),
                    Stream.of(Failover.Fault.values())
                            .flatMap(fault -> Stream.of(Failover.Victim.values())
                                    .map(victim -> of(
                                            lowerCase(victim + "-" + fault),
                                            Group.FAILOVER,
                                            new Failover(victim, fault),
                                            3,
                                            2))))
            .toList();

    public enum Group {
        PRODUCE,
        CONSUME,
        LATENCY,
        FAILOVER
    }

    /** The scenarios with these names or in these groups; for no name, all but failover. */
    public static List<Scenario> select(List<String> names) {
        for (String name : names) {
            if (ALL.stream().noneMatch(scenario -> scenario.answersTo(name))) {
                throw new IllegalArgumentException("There is no workload '" + name + "'. Choose from "
                        + ALL.stream().map(Scenario::name).collect(Collectors.joining(", "))
                        + ", or the groups produce, latency and failover.");
            }
        }
        return ALL.stream()
                .filter(scenario -> names.isEmpty()
                        ? scenario.group != Group.FAILOVER
                        : names.stream().anyMatch(scenario::answersTo))
                .toList();
    }

    /** Full load, to warm JVMs that would otherwise meet only a light one. */
    public static Scenario fullLoad() {
        return select(List.of("produce-defaults")).get(0);
    }

    public Scenario withRounds(int count) {
        return new Scenario(name, group, workload, count, duration);
    }

    public Scenario withDuration(Duration length) {
        return new Scenario(name, group, workload, rounds, length);
    }

    private boolean answersTo(String word) {
        return name.equals(word) || lowerCase(group.name()).equals(word);
    }

    private static String lowerCase(String text) {
        return text.toLowerCase(Locale.ROOT);
    }

    private static Scenario of(String name, Group group, Workload workload, int rounds, int seconds) {
        return new Scenario(name, group, workload, rounds, Duration.ofSeconds(seconds));
    }
}
