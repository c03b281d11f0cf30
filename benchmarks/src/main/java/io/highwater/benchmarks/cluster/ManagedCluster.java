package io.highwater.benchmarks.cluster;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** One controller and at least three brokers on loopback, which the benchmark starts and so may watch and break. */
public interface ManagedCluster extends AutoCloseable {
    /** The brokers that every cluster has. */
    List<Integer> BROKERS = List.of(1, 2, 3);

    static List<Integer> firstBrokers(int count) {
        return IntStream.rangeClosed(1, count).boxed().toList();
    }

    /** All that it starts with. */
    List<Integer> brokers();

    /** The brokers and whatever else the system runs. */
    List<ProcessHandle> processes();

    /** Returns once every broker listens. */
    void start();

    String bootstrapServers();

    /** What its clients need beside that. */
    Map<String, Object> clientSettings();

    ProcessHandle broker(int id);

    Path dataDirectory(int broker);

    /** Starts a broker whose process has ended, on its old data. */
    void restart(int broker);

    /** Ends every process and deletes the brokers' data, but not the logs. May be called from any thread, at any time. */
    @Override
    void close() throws IOException;
}
