package io.highwater.benchmarks.cluster;

import java.io.File;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** What a local cluster's brokers take of the machine. */
public record Footprint(ManagedCluster cluster) {

    /** The brokers' user and system time together, since they started. */
    public Duration cpuTime() {
        return brokers().map(Footprint::cpuTime).reduce(Duration.ZERO, Duration::plus);
    }

    /** The same for all the system's processes. */
    public Duration cpuTimeOfAll() {
        return cluster.processes().stream().map(Footprint::cpuTime).reduce(Duration.ZERO, Duration::plus);
    }

    public static Duration cpuTime(ProcessHandle process) {
        return process.info()
                .totalCpuDuration()
                .orElseThrow(() -> new BenchmarkFailure("Process " + process.pid() + " has ended unexpectedly"));
    }

    public long largestResidentBytes() {
        return brokers().mapToLong(Commands::residentBytes).max().orElseThrow();
    }

    /** Whether any broker still has a directory whose name begins in one of these ways. */
    boolean holdsAny(List<String> beginnings) {
        return directories(beginnings).findAny().isPresent();
    }

    Stream<File> directories(List<String> beginnings) {
        return cluster.brokers().stream()
                .map(cluster::dataDirectory)
                .flatMap(directory ->
                        Stream.of(Objects.requireNonNull(directory.toFile().listFiles())))
                .filter(entry -> beginnings.stream().anyMatch(entry.getName()::startsWith));
    }

    Stream<ProcessHandle> brokers() {
        return cluster.brokers().stream().map(cluster::broker);
    }
}
