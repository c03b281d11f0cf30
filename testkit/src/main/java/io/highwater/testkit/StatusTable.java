package io.highwater.testkit;

import java.util.Optional;
import java.util.stream.Collectors;

/** What {@code bin/cluster status} prints. */
final class StatusTable {
    private static final String ROW = "%-14s %-8s %-13s %s%n";

    private StatusTable() {}

    static String of(LocalCluster cluster) {
        if (!cluster.exists()) {
            return "There is no cluster in %s. Start one with bin/cluster up.%n".formatted(cluster.directory());
        }
        Ports ports = cluster.ports();
        return ROW.formatted("NODE", "PID", "HEALTH", "PORTS")
                + cluster.everyNode().parallelStream()
                        .map(node -> row(node, ports))
                        .collect(Collectors.joining());
    }

    private static String row(NodeProcess node, Ports ports) {
        Optional<Long> pid = node.process().map(ProcessHandle::pid);
        return ROW.formatted(
                node,
                pid.map(String::valueOf).orElse("-"),
                pid.isPresent() ? health(node.readiness()) : node.isRemoved() ? "REMOVED" : "DOWN",
                ports.of(node.node()).entrySet().stream()
                        .map(port -> port.getKey() + " " + port.getValue())
                        .collect(Collectors.joining(", ")));
    }

    private static String health(HttpAnswer readiness) {
        if (readiness.ok()) {
            return "UP";
        }
        return readiness.status() == 0 ? "NO_ANSWER" : "NOT_READY";
    }
}
