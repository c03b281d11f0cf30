package io.highwater.benchmarks;

import io.highwater.benchmarks.cluster.BenchmarkFailure;
import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.records.Payloads;
import io.highwater.benchmarks.records.Verifier;
import io.highwater.benchmarks.report.Figures;
import io.highwater.benchmarks.report.Machine;
import io.highwater.benchmarks.report.Table;
import io.highwater.benchmarks.workload.Scenario;
import io.highwater.benchmarks.workload.Workload;
import io.highwater.testkit.ClusterException;
import io.highwater.testkit.Installation;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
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
            System.err.println("The benchmark cannot use its directory; try another --dir: " + e);
            System.exit(FAILED);
        }
    }

    private boolean run(List<Scenario> scenarios) throws IOException {
        Bench bench = new Bench(options.directory.orElse(project.resolve("benchmarks/target")));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(bench)));
        boolean finished = false;
        try {
            measure(scenarios, bench.setUp(options, project, this::progress), bench.directory());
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

    private void measure(List<Scenario> scenarios, List<Contender> contenders, Path directory) throws IOException {
        String machine = Machine.describe(directory);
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
        Schedule<Contender> schedule =
                new Schedule<>(contenders, Duration.ofSeconds(options.warmUpSeconds), this::round, notes::add);
        Table table = new Table(contenders.stream().map(Contender::name).toList());
        try {
            for (Scenario scenario : scenarios) {
                table.add(scenario.name(), schedule.run(scenario, options.adjust(Scenario.FULL_LOAD)));
            }
        } finally {
            // A failure in one workload does not spoil those that were finished and verified.
            if (!table.isEmpty()) {
                System.out.print("\n" + table.toMarkdown());
                notes.forEach(System.out::println);
                System.out.println(machine);
            }
        }
    }

    private Figures round(Contender contender, Scenario scenario, boolean reported) {
        activity = scenario.name() + " on " + contender.name() + (reported ? "" : " (warm-up)");
        Workload.Round round = new Workload.Round(scenario.duration(), options.roundLimitBytes(), payloads, reported);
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
