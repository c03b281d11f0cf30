package io.highwater.benchmarks.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * What the brokers have written for the disk since a moment, by Linux's {@code write_bytes}. That counts a direct write
 * when it is issued, and a page of the page cache whenever it turns dirty, whether or not it ever reaches the disk.
 */
public final class DiskWrites {
    private static final String COUNTER = "write_bytes:";

    /** Highwater writes out what only its journal holds after a second without appends, and looks every 250 ms. */
    private static final Duration WRITTEN_BEHIND_WITHIN = Duration.ofMillis(1500);

    private static final Duration STILL_FOR = Duration.ofMillis(100);

    /** The brokers' own logs and checkpoints never quite stop. */
    private static final long STILL_BYTES = 256 * 1024;

    private final List<Path> counters;
    private final long bytesAtStart;

    private DiskWrites(List<Path> counters) {
        this.counters = counters;
        bytesAtStart = bytes();
    }

    /** Empty for a cluster that somebody else runs, and where the system keeps no such count. */
    public static Optional<DiskWrites> fromNow(Contender contender) {
        return contender
                .footprint()
                .map(footprint -> footprint
                        .brokers()
                        .map(broker -> Path.of("/proc", Long.toString(broker.pid()), "io"))
                        .toList())
                .filter(files -> files.stream().allMatch(Files::isReadable))
                .map(DiskWrites::new);
    }

    /** Waits for the writes that follow the last acknowledgement, which came that long ago. */
    public long settledBytes(Duration sinceLastRecord) {
        if (sinceLastRecord.compareTo(WRITTEN_BEHIND_WITHIN) < 0) {
            Patience.pause(WRITTEN_BEHIND_WITHIN.minus(sinceLastRecord));
        }
        Patience.until("the brokers to stop writing", Duration.ZERO, () -> {
            long before = bytes();
            Patience.pause(STILL_FOR);
            return bytes() - before <= STILL_BYTES;
        });
        return bytes() - bytesAtStart;
    }

    static long writtenBytes(String counts) {
        return counts.lines()
                .filter(line -> line.startsWith(COUNTER))
                .mapToLong(
                        line -> Long.parseLong(line.substring(COUNTER.length()).strip()))
                .findFirst()
                .orElseThrow(() -> new BenchmarkFailure("The kernel gives no " + COUNTER + " " + counts));
    }

    private long bytes() {
        long sum = 0;
        for (Path file : counters) {
            try {
                sum += writtenBytes(Files.readString(file));
            } catch (IOException e) {
                throw new BenchmarkFailure("Cannot read what a broker has written", e);
            }
        }
        return sum;
    }
}
