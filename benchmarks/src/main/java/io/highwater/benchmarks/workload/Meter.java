package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.cluster.DiskWrites;
import io.highwater.benchmarks.cluster.Footprint;
import io.highwater.benchmarks.report.Figures;
import io.highwater.benchmarks.report.Metric;
import java.time.Duration;
import java.util.Optional;

/** Times a transfer at full speed, and what it costs the brokers and the client. */
final class Meter {
    private final Optional<Footprint> brokers;
    private final Duration brokerCpuAtStart;
    private final Duration clientCpuAtStart;
    private final Optional<DiskWrites> disk;
    private final Stopwatch watch;
    private Duration timed = Duration.ZERO;
    private long transferredBytes;

    Meter(Contender contender) {
        brokers = contender.footprint();
        disk = DiskWrites.fromNow(contender);
        brokerCpuAtStart = brokers.map(Footprint::cpuTime).orElse(Duration.ZERO);
        clientCpuAtStart = Footprint.cpuTime(ProcessHandle.current());
        watch = Stopwatch.start();
    }

    Duration elapsed() {
        return watch.elapsed();
    }

    Figures stop(long bytes) {
        timed = elapsed();
        transferredBytes = bytes;
        Duration clientCpu = Footprint.cpuTime(ProcessHandle.current()).minus(clientCpuAtStart);
        Figures figures = new Figures()
                .with(Metric.THROUGHPUT, megabytesPerSecond(bytes, timed))
                .with(Metric.CLIENT_CPU, secondsPerGigabyte(bytes, clientCpu));
        brokers.ifPresent(footprint -> figures.with(
                        Metric.BROKER_CPU,
                        secondsPerGigabyte(bytes, footprint.cpuTime().minus(brokerCpuAtStart)))
                .with(Metric.BROKER_MEMORY, footprint.largestResidentBytes() / 1e6));
        return figures;
    }

    /** After {@link #stop}. It waits for the writes that follow the timed part, so nothing else may be writing. */
    void addDiskWrites(Figures figures) {
        disk.ifPresent(writes -> figures.with(
                Metric.DISK_WRITES, (double) writes.settledBytes(elapsed().minus(timed)) / transferredBytes));
    }

    static double megabytesPerSecond(long bytes, Duration time) {
        return bytes / 1e6 / (time.toNanos() / 1e9);
    }

    static double secondsPerGigabyte(long bytes, Duration cpuTime) {
        return cpuTime.toNanos() / 1e9 / (bytes / 1e9);
    }
}
