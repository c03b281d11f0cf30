package io.highwater.benchmarks.cluster;

import io.highwater.testkit.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Adds a delay to every sync of the log store on all of Highwater's brokers. Only the two threads of each that sync are
 * traced, because tracing slows every system call of a thread.
 */
public record SlowSyncs(HighwaterCluster cluster, Duration delay) {
    private static final String SYNCS = "fsync,fdatasync";
    private static final String METER = "highwater_journal_sync_seconds";

    /** Fails unless the brokers' own meters show that each journal sync during the work took at least the delay. */
    public <T> T during(Supplier<T> work) {
        // The journal is opened with O_DSYNC, so each write to it is a sync. A write to a segment is none.
        try (Strace journals = new Strace(threads("journal-"), "pwrite64,writev," + SYNCS, delay, List.of());
                Strace segments = new Strace(threads("segments-"), SYNCS, delay, List.of())) {
            List<Exposition> before = meters();
            T result = work.get();
            List<Exposition> after = meters();
            for (int i = 0; i < before.size(); i++) {
                requireDelayed(before.get(i), after.get(i), delay);
            }
            if (!journals.isRunning() || !segments.isRunning()) {
                throw new BenchmarkFailure("strace ended before the round did");
            }
            return result;
        }
    }

    static void requireDelayed(Exposition before, Exposition after, Duration delay) {
        double seconds = delay.toNanos() / 1e9;
        long all = Math.round(after.sum(METER + "_count") - before.sum(METER + "_count"));
        long quick = Math.round(after.countBelow(METER, seconds) - before.countBelow(METER, seconds));
        if (all == 0 || quick > 0) {
            throw new BenchmarkFailure("The delay was not in force: " + quick + " of " + after.node() + "'s " + all
                    + " journal syncs took less than " + delay.toMillis() + " ms");
        }
    }

    private List<Exposition> meters() {
        return cluster.brokers().stream()
                .map(id -> cluster.meters(cluster.node(Node.broker(id))))
                .toList();
    }

    private List<Long> threads(String prefix) {
        List<Long> ids = new ArrayList<>();
        for (int broker : cluster.brokers()) {
            Path tasks = Path.of("/proc", Long.toString(cluster.broker(broker).pid()), "task");
            try (Stream<Path> all = Files.list(tasks)) {
                List<Long> found = all.filter(task -> isNamed(task, prefix))
                        .map(task -> Long.valueOf(task.getFileName().toString()))
                        .toList();
                if (found.isEmpty()) {
                    throw new BenchmarkFailure("Broker " + broker + " has no thread named " + prefix + "N");
                }
                ids.addAll(found);
            } catch (IOException e) {
                throw new BenchmarkFailure("Slow syncs need Linux's /proc", e);
            }
        }
        return ids;
    }

    private static boolean isNamed(Path task, String prefix) {
        try {
            return Files.readString(task.resolve("comm")).startsWith(prefix);
        } catch (IOException endedMeanwhile) {
            return false;
        }
    }
}
