package io.highwater.benchmarks;

import io.highwater.benchmarks.cluster.BenchmarkFailure;
import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.records.Payloads;
import io.highwater.benchmarks.records.Verifier;
import io.highwater.benchmarks.report.Columns;
import io.highwater.benchmarks.report.Comparison;
import io.highwater.benchmarks.report.Figures;
import io.highwater.benchmarks.report.Machine;
import io.highwater.benchmarks.report.Report;
import io.highwater.benchmarks.report.Result;
import io.highwater.benchmarks.report.Rounds;
import io.highwater.benchmarks.report.Table;
import io.highwater.benchmarks.workload.Scenario;
import io.highwater.benchmarks.workload.Workload;
import io.highwater.testkit.ClusterException;
import io.highwater.testkit.Installation;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.KafkaException;
import picocli.CommandLine;

/** What {@code bin/benchmark} runs. The table goes to standard output, and progress to standard error. */
public final class Benchmark {
    private static final int FAILED = 1;
    private static final int BAD_USAGE = 2;

    private final Options options;
    private final Path project;
    private final Payloads payloads = new Payloads(System.nanoTime());
    private final long startNanos = System.nanoTime();
    private volatile boolean stopping;
    private String activity = "start-up";

    private Benchmark(Options options, Path project) {
        this.options = options;
        this.project = project;
    }

    public static void main(String[] arguments) {
        Options options = new Options();
        CommandLine commandLine = new CommandLine(options).setCaseInsensitiveEnumValuesAllowed(true);
        List<Scenario> scenarios;
        try {
            commandLine.parseArgs(arguments);
            if (options.help) {
                commandLine.usage(System.out);
                return;
            }
            scenarios = options.validScenarios();
        } catch (CommandLine.ParameterException | IllegalArgumentException e) {
            System.err.println(e.getMessage() + "\nSee bin/benchmark --help.");
            System.exit(BAD_USAGE);
            return;
        }
        Path project = Installation.find().home();
        try {
            System.exit(new Benchmark(options, project).run(scenarios) ? 0 : FAILED);
        } catch (IOException e) {
            System.err.println("The benchmark cannot use its files; check --dir and --report: " + e);
            System.exit(FAILED);
        }
    }

    private boolean run(List<Scenario> scenarios) throws IOException {
        Optional<Report> report =
                options.report.isPresent() ? Optional.of(new Report(options.report.get())) : Optional.empty();
        Bench bench = new Bench(options.directory.orElse(project.resolve("benchmarks/target")));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(bench)));
        boolean finished = false;
        try {
            measure(
                    scenarios,
                    bench.setUp(options, project, this::progress),
                    report,
                    Machine.describe(bench.directory()));
            finished = true;
        } catch (BenchmarkFailure | ClusterException | Verifier.Violation e) {
            progress("Failed in " + activity + ": " + e.getMessage());
        } catch (KafkaException e) {
            progress("Failed in " + activity + ": " + e + (e.getCause() == null ? "" : ": " + e.getCause()));
        } finally {
            bench.clear(!finished && !stopping);
        }
        return finished;
    }

    private void measure(List<Scenario> scenarios, Lineup lineup, Optional<Report> report, String machine)
            throws IOException {
        List<String> warnings = new ArrayList<>();
        Schedule<Contender> schedule =
                new Schedule<>(Duration.ofSeconds(options.warmUpSeconds), this::round, warnings::add);
        Table table = new Table();
        try {
            for (Scenario scenario : scenarios) {
                // Not after each workload, because the last one's topic goes faster with the cluster.
                lineup.all().forEach(Contender::dropStandingTopic);
                int earlierWarnings = warnings.size();
                Map<String, Rounds> rounds = new LinkedHashMap<>();
                schedule.run(
                                lineup.systems(scenario),
                                lineup.references(scenario),
                                scenario,
                                options.adjust(Scenario.FULL_LOAD))
                        .forEach((contender, its) -> rounds.put(contender.name(), its));
                Result result = new Result(
                        scenario.name(),
                        options.variant(),
                        options.describe(),
                        machine,
                        List.copyOf(warnings.subList(earlierWarnings, warnings.size())),
                        scenario.rounds(),
                        Comparison.of(rounds));
                table.add(result);
                if (report.isPresent()) {
                    report.get().add(result);
                }
            }
        } finally {
            // A failure in one workload does not spoil those that were finished and verified.
            if (!table.isEmpty()) {
                System.out.print("\n" + table.toMarkdown());
                notes().forEach(System.out::println);
                warnings.forEach(System.out::println);
                System.out.println(machine);
            }
        }
    }

    private List<String> notes() {
        List<String> notes = new ArrayList<>();
        if (options.warmUpSeconds == 0) {
            notes.add("There was no warm-up: these figures show cold JVMs.");
        }
        if (options.tls) {
            notes.add("Clients and nodes used TLS.");
        }
        options.clientConfig.ifPresent(file -> notes.add("Clients had further settings, from " + file + "."));
        if (options.replicationFactor != 3) {
            notes.add("The replication factor was " + options.replicationFactor + ".");
        }
        return notes;
    }

    private Figures round(Contender contender, Scenario scenario, boolean reported) {
        activity = scenario.name() + " on " + contender.name() + (reported ? "" : " (warm-up)");
        // The ceiling keeps nothing that could be read back.
        boolean readBack = reported && !contender.name().equals(Columns.CEILING);
        Workload.Round round = new Workload.Round(scenario.duration(), options.roundLimitBytes(), payloads, readBack);
        Figures figures = contender.inRound(() -> scenario.workload().run(contender, round));
        progress(activity + ": " + figures);
        return figures;
    }

    private void progress(String message) {
        // Once the clusters are being taken away, the round's errors say nothing about them.
        if (!stopping) {
            Duration elapsed = Duration.ofNanos(System.nanoTime() - startNanos);
            System.err.printf(Locale.ROOT, "%2d:%02d %s%n", elapsed.toMinutes(), elapsed.toSecondsPart(), message);
        }
    }

    private void stop(Bench bench) {
        stopping = true;
        try {
            bench.clear(false);
        } catch (IOException e) {
            System.err.println("Cannot delete " + bench.directory() + ": " + e);
        }
    }
}
