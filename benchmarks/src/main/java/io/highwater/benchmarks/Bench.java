package io.highwater.benchmarks;

import io.highwater.benchmarks.ceiling.Ceiling;
import io.highwater.benchmarks.cluster.BenchmarkFailure;
import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.cluster.HighwaterCluster;
import io.highwater.benchmarks.cluster.KafkaCluster;
import io.highwater.benchmarks.cluster.ManagedCluster;
import io.highwater.benchmarks.report.Columns;
import io.highwater.testkit.ClusterOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.function.Consumer;
import org.apache.kafka.common.config.TopicConfig;
import org.springframework.util.FileSystemUtils;

/** Everything that a run sets up, and takes away again however the run ends. */
final class Bench {
    private final Path parent;
    private final Path directory;
    private final List<ManagedCluster> clusters = new ArrayList<>();
    private final List<Contender> contenders = new ArrayList<>();
    private final List<Ceiling> ceilings = new ArrayList<>();
    private boolean cleared;

    Bench(Path parent) throws IOException {
        this.parent = parent;
        directory = Files.createTempDirectory(Files.createDirectories(parent), "benchmark-");
    }

    Path directory() {
        return directory;
    }

    /** Starts the systems one after the other, as each takes all the cores that there are. */
    Lineup setUp(Options options, Path project, Consumer<String> progress) throws IOException {
        Properties settings = options.clientSettings();
        if (!options.products().isEmpty()) {
            requireDisk(options);
        }
        for (Options.Product product : options.products()) {
            String name = product == Options.Product.KAFKA ? Columns.KAFKA : Columns.HIGHWATER;
            progress.accept("Starting " + name);
            ManagedCluster cluster = add(clusters, cluster(product, options, project));
            cluster.start();
            Contender system = add(contenders, Contender.local(name, cluster, settings, options.replicationFactor));
            if (product == Options.Product.KAFKA && options.withReferences()) {
                add(
                        contenders,
                        system.withTopicSetting(
                                Columns.FLUSHING_KAFKA, TopicConfig.FLUSH_MESSAGES_INTERVAL_CONFIG, "1"));
            }
        }
        if (options.withReferences() && options.validScenarios().stream().anyMatch(Lineup::hasCeiling)) {
            String addresses = add(ceilings, new Ceiling()).awaitAddresses();
            add(contenders, Contender.remote(Columns.CEILING, addresses, settings, options.replicationFactor));
        }
        options.bootstrap.ifPresent(bootstrap ->
                add(contenders, Contender.remote(bootstrap, bootstrap, settings, options.replicationFactor)));
        contenders.forEach(Contender::awaitBrokers);
        return new Lineup(List.copyOf(contenders));
    }

    /**
     * Ends every process and deletes the data. Safe to call twice, and from a shutdown hook while a round runs.
     *
     * @param keepLogs whether the nodes' logs stay behind, to explain a failure
     */
    synchronized void clear(boolean keepLogs) throws IOException {
        if (cleared) {
            return;
        }
        cleared = true;
        try {
            contenders.forEach(Contender::close);
        } finally {
            ceilings.forEach(Ceiling::close);
            for (ManagedCluster cluster : clusters) {
                cluster.close();
            }
            if (keepLogs && !clusters.isEmpty()) {
                System.err.println("The nodes' logs are kept in " + directory);
            } else {
                FileSystemUtils.deleteRecursively(directory);
            }
        }
    }

    private ManagedCluster cluster(Options.Product product, Options options, Path project) throws IOException {
        ClusterOptions plain =
                ClusterOptions.defaults().brokers(options.brokers()).under(parent);
        return switch (product) {
            case HIGHWATER ->
                new HighwaterCluster(
                        options.validScenarios().get(0).workload().cluster(options.tls ? plain.encrypted() : plain),
                        directory.resolve("highwater"));
            case KAFKA ->
                new KafkaCluster(
                        directory.resolve("kafka"),
                        Files.readString(project.resolve("benchmarks/kafka/target/classpath")),
                        options.kafkaPort,
                        options.brokers(),
                        options.tls);
        };
    }

    private void requireDisk(Options options) throws IOException {
        // One round's replicas, and as much again for journals and files that wait for deletion.
        long neededBytes = 2 * options.roundLimitBytes() * options.replicationFactor;
        long freeBytes = Files.getFileStore(directory).getUsableSpace();
        if (freeBytes < neededBytes) {
            throw new BenchmarkFailure("A round may need " + neededBytes / 1_000_000 + " MB of disk, but only "
                    + freeBytes / 1_000_000 + " MB are free. Lower --round-limit, or choose another --dir.");
        }
    }

    private synchronized <T> T add(List<T> list, T item) {
        if (cleared) {
            throw BenchmarkFailure.stopping();
        }
        list.add(item);
        return item;
    }
}
