package io.highwater.benchmarks.cluster;

import io.highwater.testkit.LocalCertificates;
import io.highwater.testkit.LocalCluster;
import io.highwater.testkit.Processes;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.springframework.util.FileSystemUtils;

/** Apache Kafka, with the settings and JVM flags that it ships with. */
public final class KafkaCluster implements ManagedCluster {
    private static final int CONTROLLER = 0;
    private static final InetAddress HOST = InetAddress.getLoopbackAddress();
    private static final List<String> START_SCRIPT_FLAGS = List.of(
            "-Xms1g",
            "-Xmx1g",
            "-XX:+UseG1GC",
            "-XX:MaxGCPauseMillis=20",
            "-XX:InitiatingHeapOccupancyPercent=35",
            "-XX:+ExplicitGCInvokesConcurrent",
            "-XX:MaxInlineLevel=15",
            "-Djava.awt.headless=true",
            "-Dlog4j2.level=INFO");

    private final Path directory;
    private final String classpath;
    private final int controllerPort;
    private final List<Integer> brokers;
    private final List<Integer> nodes;
    private final Optional<LocalCertificates> certificates;
    private final Map<Integer, Process> processes = new ConcurrentHashMap<>();
    private boolean closed;

    /** Broker N listens on {@code controllerPort + N}. */
    public KafkaCluster(Path directory, String classpath, int controllerPort, int brokerCount, boolean tls) {
        this.directory = directory;
        this.classpath = classpath;
        this.controllerPort = controllerPort;
        this.brokers = ManagedCluster.firstBrokers(brokerCount);
        this.nodes = Stream.concat(Stream.of(CONTROLLER), brokers.stream()).toList();
        this.certificates = tls ? Optional.of(LocalCluster.in(directory).certificates()) : Optional.empty();
    }

    @Override
    public void start() {
        nodes.forEach(this::requireFreePort);
        certificates.ifPresent(own -> own.cover(List.of()));
        String clusterId = Uuid.randomUuid().toString();
        for (int node : nodes) {
            writeSettings(node);
            launch(node, List.of(), "kafka.tools.StorageTool", "format", "--cluster-id=" + clusterId, "-c");
        }
        for (int node : nodes) {
            if (Patience.get("Kafka to format its storage", process(node).onExit())
                            .exitValue()
                    != 0) {
                throw failed(node);
            }
        }
        nodes.forEach(this::launchServer);
        nodes.forEach(this::awaitListening);
    }

    @Override
    public String bootstrapServers() {
        return brokers.stream().map(this::address).collect(Collectors.joining(","));
    }

    @Override
    public Map<String, Object> clientSettings() {
        return certificates.map(LocalCertificates::clientProperties).orElse(Map.of());
    }

    @Override
    public ProcessHandle broker(int id) {
        return process(id).toHandle();
    }

    @Override
    public List<Integer> brokers() {
        return brokers;
    }

    @Override
    public List<ProcessHandle> processes() {
        return nodes.stream().map(node -> process(node).toHandle()).toList();
    }

    @Override
    public Path dataDirectory(int broker) {
        return directory.resolve("data-" + broker);
    }

    @Override
    public void restart(int broker) {
        launchServer(broker);
        awaitListening(broker);
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        processes.values().forEach(Process::destroyForcibly);
        processes.values().forEach(process -> Patience.get("Kafka to end", process.onExit()));
        for (int node : nodes) {
            FileSystemUtils.deleteRecursively(dataDirectory(node));
        }
    }

    private synchronized void writeSettings(int node) {
        requireOpen();
        Properties settings = new Properties();
        settings.setProperty("node.id", Integer.toString(node));
        settings.setProperty("process.roles", node == CONTROLLER ? "controller" : "broker");
        String protocol = certificates.isPresent() ? "SSL" : "PLAINTEXT";
        settings.setProperty("listeners", (node == CONTROLLER ? "CONTROLLER" : protocol) + "://" + address(node));
        settings.setProperty(
                "listener.security.protocol.map", "CONTROLLER:" + protocol + "," + protocol + ":" + protocol);
        settings.setProperty("inter.broker.listener.name", protocol);
        settings.setProperty("controller.listener.names", "CONTROLLER");
        settings.setProperty("controller.quorum.voters", CONTROLLER + "@" + address(CONTROLLER));
        settings.setProperty("log.dirs", dataDirectory(node).toString());
        // Kafka would remove a deleted topic's files a minute later, in the middle of another round.
        settings.setProperty("log.segment.delete.delay.ms", "100");
        settings.setProperty("log.initial.task.delay.ms", "500");
        // It would look for records to delete every 5 minutes, and for logs to compact every 15 s: in no round at all.
        settings.setProperty("log.retention.check.interval.ms", "1000");
        settings.setProperty("log.cleaner.backoff.ms", "200");
        try {
            Files.createDirectories(directory);
            if (certificates.isPresent()) {
                addCertificates(certificates.get(), settings);
            }
            try (var file = Files.newOutputStream(settingsFile(node))) {
                settings.store(file, null);
            }
        } catch (IOException e) {
            throw new BenchmarkFailure("Cannot write Kafka's settings", e);
        }
    }

    /** The same kind that Highwater has. */
    private static void addCertificates(LocalCertificates own, Properties settings) throws IOException {
        settings.setProperty("ssl.keystore.type", "PEM");
        settings.setProperty(
                "ssl.keystore.key", Files.readString(own.directory().resolve("server.key")));
        settings.setProperty(
                "ssl.keystore.certificate.chain",
                Files.readString(own.directory().resolve("server.crt")));
        settings.setProperty("ssl.truststore.type", "PEM");
        settings.setProperty("ssl.truststore.location", own.caFile().toString());
    }

    private void launchServer(int node) {
        launch(node, START_SCRIPT_FLAGS, "kafka.Kafka");
    }

    private synchronized void launch(int node, List<String> flags, String... classAndArguments) {
        requireOpen();
        List<String> command = new ArrayList<>();
        command.add(Processes.java());
        command.addAll(flags);
        command.addAll(List.of("-cp", classpath));
        command.addAll(List.of(classAndArguments));
        command.add(settingsFile(node).toString());
        try {
            // As Highwater's nodes are: Linux shares the processors among sessions first, and only then among threads.
            processes.put(
                    node,
                    Processes.detached(command)
                            .redirectOutput(ProcessBuilder.Redirect.appendTo(logFile(node)))
                            .start());
        } catch (IOException e) {
            throw new BenchmarkFailure("Cannot start Kafka", e);
        }
    }

    private void requireOpen() {
        if (closed) {
            throw BenchmarkFailure.stopping();
        }
    }

    private void requireFreePort(int node) {
        try (ServerSocket socket = new ServerSocket()) {
            socket.bind(new InetSocketAddress(HOST, controllerPort + node));
        } catch (IOException e) {
            throw new BenchmarkFailure("Kafka cannot listen on " + address(node) + "; choose another --kafka-port", e);
        }
    }

    private void awaitListening(int node) {
        Patience.until("Kafka to listen on " + address(node), () -> {
            if (!process(node).isAlive()) {
                throw failed(node);
            }
            try (Socket socket = new Socket(HOST, controllerPort + node)) {
                return socket.isConnected();
            } catch (IOException notYet) {
                return false;
            }
        });
    }

    private BenchmarkFailure failed(int node) {
        return new BenchmarkFailure("Kafka's node " + node + " did not start: see " + logFile(node));
    }

    private Process process(int node) {
        return Objects.requireNonNull(processes.get(node), "not started");
    }

    private String address(int node) {
        return HOST.getHostAddress() + ":" + (controllerPort + node);
    }

    private Path settingsFile(int node) {
        return directory.resolve(node + ".properties");
    }

    private File logFile(int node) {
        return directory.resolve(node + ".out").toFile();
    }
}
