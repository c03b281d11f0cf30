package io.highwater.testkit;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Keeps a chosen cluster running. The first lease starts it and the last one removes it, so that neither JUnit nor a
 * Spring context, which outlives JUnit's run, takes the cluster from under the other.
 */
public final class ClusterLease implements AutoCloseable {
    private record Leased(TemporaryCluster cluster, Set<ClusterLease> leases) {}

    /** Static, because JUnit and Spring have no other place in common. */
    private static final Map<ClusterChoice, Leased> RUNNING = new HashMap<>();

    private final ClusterChoice choice;
    private final Leased leased;

    private ClusterLease(ClusterChoice choice, Leased leased) {
        this.choice = choice;
        this.leased = leased;
    }

    /** Returns when the cluster serves. */
    public static ClusterLease take(ClusterChoice choice) {
        synchronized (RUNNING) {
            Leased leased = RUNNING.get(choice);
            if (leased == null) {
                leased = new Leased(start(choice.options()), new HashSet<>());
                RUNNING.put(choice, leased);
            } else {
                leased.cluster().heal();
            }
            ClusterLease lease = new ClusterLease(choice, leased);
            leased.leases().add(lease);
            return lease;
        }
    }

    private static TemporaryCluster start(ClusterOptions options) {
        long startNanos = System.nanoTime();
        TemporaryCluster cluster = TemporaryCluster.start(options);
        System.err.printf(
                Locale.ROOT,
                "Highwater is up in %.1f s: Kafka at %s, REST at %s, data and logs in %s%n",
                Duration.ofNanos(System.nanoTime() - startNanos).toMillis() / 1000.0,
                cluster.bootstrapServers(),
                cluster.adminUri(),
                cluster.directory());
        return cluster;
    }

    public LocalCluster cluster() {
        return leased.cluster();
    }

    @Override
    public void close() {
        synchronized (RUNNING) {
            if (leased.leases().remove(this) && leased.leases().isEmpty()) {
                RUNNING.remove(choice);
                leased.cluster().close();
            }
        }
    }
}
