package io.highwater.benchmarks.cluster;

import io.highwater.testkit.ClusterOptions;
import io.highwater.testkit.Node;
import io.highwater.testkit.NodeProcess;
import io.highwater.testkit.TemporaryCluster;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Highwater, started by the launcher behind {@code bin/cluster up}. */
public final class HighwaterCluster implements ManagedCluster {
    private final ClusterOptions options;
    private final Path logs;
    private final HttpClient http = HttpClient.newHttpClient();
    private volatile @Nullable TemporaryCluster cluster;
    private boolean closed;

    /** The launcher makes a directory of its own where the options say, and removes it even if this JVM is killed. */
    public HighwaterCluster(ClusterOptions options, Path logs) {
        this.options = options;
        this.logs = logs;
    }

    @Override
    public void start() {
        cluster = TemporaryCluster.start(options);
    }

    @Override
    public String bootstrapServers() {
        return started().bootstrapServers();
    }

    @Override
    public Map<String, Object> clientSettings() {
        return started().clientProperties();
    }

    @Override
    public ProcessHandle broker(int id) {
        return process(started().broker(id));
    }

    @Override
    public List<Integer> brokers() {
        return ManagedCluster.firstBrokers(options.brokers());
    }

    @Override
    public List<ProcessHandle> processes() {
        return nodes().stream().map(HighwaterCluster::process).toList();
    }

    @Override
    public Path dataDirectory(int broker) {
        return started().broker(broker).dataDirectory();
    }

    @Override
    public synchronized void restart(int broker) {
        if (closed) {
            throw BenchmarkFailure.stopping();
        }
        started().broker(broker).start();
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        try (TemporaryCluster running = cluster) {
            if (running != null) {
                for (NodeProcess node : running.nodes()) {
                    Files.copy(node.logFile(), Files.createDirectories(logs).resolve(node + ".out"));
                }
            }
        }
    }

    public List<NodeProcess> nodes() {
        return started().nodes();
    }

    public NodeProcess node(Node node) {
        return started().node(node);
    }

    /** Returns when the cluster serves again. */
    public synchronized void killAndStartAll() {
        if (closed) {
            throw BenchmarkFailure.stopping();
        }
        started().kill();
        started().up();
    }

    public Exposition meters(NodeProcess node) {
        return new Exposition(node.toString(), get(node.httpUri().resolve("/actuator/prometheus")));
    }

    public URI adminUri() {
        return started().adminUri();
    }

    public ProcessHandle admin() {
        return process(started().admin());
    }

    /** Runs the work while the broker is stopped by SIGSTOP. */
    public void whileFrozen(int broker, Runnable work) {
        started().broker(broker).freeze();
        try {
            work.run();
        } finally {
            started().broker(broker).thaw();
        }
    }

    public synchronized void startFourthBroker() {
        if (closed) {
            throw BenchmarkFailure.stopping();
        }
        if (started().brokers().size() == BROKERS.size()) {
            started().addBroker(BROKERS.size() + 1).start();
        }
    }

    private String get(URI uri) {
        HttpRequest request = HttpRequest.newBuilder(uri).build();
        return Patience.get(uri.toString(), http.sendAsync(request, HttpResponse.BodyHandlers.ofString()))
                .body();
    }

    public double isrChanges() {
        return counter("highwater_isr_changes_total");
    }

    public double elections() {
        return counter("highwater_elections_total");
    }

    private double counter(String name) {
        return meters(started().controller(1)).sum(name);
    }

    private static ProcessHandle process(NodeProcess node) {
        return ProcessHandle.of(node.pid())
                .orElseThrow(() -> new BenchmarkFailure("Highwater's " + node + " has ended unexpectedly"));
    }

    private TemporaryCluster started() {
        return Objects.requireNonNull(cluster, "not started");
    }
}
