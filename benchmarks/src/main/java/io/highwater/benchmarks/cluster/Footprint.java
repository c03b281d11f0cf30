package io.highwater.benchmarks.cluster;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;

/** What a local cluster's brokers take of the machine. */
public record Footprint(ManagedCluster cluster) {

    /** The brokers' user and system time together, since they started. */
    public Duration cpuTime() {
        return brokers().map(Footprint::cpuTime).reduce(Duration.ZERO, Duration::plus);
    }

    public static Duration cpuTime(ProcessHandle process) {
        return process.info()
                .totalCpuDuration()
                .orElseThrow(() -> new BenchmarkFailure("Process " + process.pid() + " has ended unexpectedly"));
    }

    public long largestResidentBytes() {
        return brokers().mapToLong(Commands::residentBytes).max().orElseThrow();
    }

    /** Both systems name their segments {@code *.log}. */
    long segmentFiles() {
        return ManagedCluster.BROKERS.stream()
                .map(cluster::dataDirectory)
                .mapToLong(Footprint::segmentFiles)
                .sum();
    }

    private static long segmentFiles(Path directory) {
        while (true) {
            try (Stream<Path> files = Files.walk(directory)) {
                return files.filter(file -> file.toString().endsWith(".log")).count();
            } catch (IOException e) {
                throw new BenchmarkFailure("Cannot list " + directory, e);
            } catch (UncheckedIOException e) {
                // A directory that is renamed or deleted during the walk spoils the count, so count again.
                if (!(e.getCause() instanceof NoSuchFileException)) {
                    throw e;
                }
            }
        }
    }

    private Stream<ProcessHandle> brokers() {
        return ManagedCluster.BROKERS.stream().map(cluster::broker);
    }
}
