package io.highwater.systemtests.chaos;

import io.highwater.testkit.LocalCluster;
import io.highwater.testkit.Node;
import io.highwater.testkit.NodeProcess;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Starts and ends the nodes, and so knows when one has ended by itself. */
final class Supervisor {
    private final LocalCluster cluster;
    private final Map<Node, ProcessHandle> running = new HashMap<>();

    Supervisor(LocalCluster cluster) {
        this.cluster = cluster;
        cluster.nodes().forEach(this::watch);
    }

    synchronized void requireNoExit() {
        running.forEach((node, process) -> {
            if (!process.isAlive()) {
                throw new ChaosFailure(node + " ended by itself.");
            }
        });
    }

    void launch(Node node) {
        cluster.node(node).launch();
        watch(cluster.node(node));
    }

    /** All get the signal before any is waited for, so that none has time to react to the others' end. */
    void kill(List<Node> nodes) {
        List<ProcessHandle> processes = release(nodes);
        processes.forEach(ProcessHandle::destroyForcibly);
        processes.forEach(process -> process.onExit().join());
    }

    void stop(Node node) {
        ProcessHandle process = release(List.of(node)).get(0);
        cluster.node(node).stop();
        process.onExit().join();
    }

    void stopAll() {
        List<ProcessHandle> processes =
                release(cluster.nodes().stream().map(NodeProcess::node).toList());
        cluster.down();
        processes.forEach(process -> process.onExit().join());
    }

    private synchronized List<ProcessHandle> release(List<Node> nodes) {
        requireNoExit();
        return nodes.stream().map(running::remove).toList();
    }

    private synchronized void watch(NodeProcess node) {
        running.put(
                node.node(),
                ProcessHandle.of(node.pid()).orElseThrow(() -> new ChaosFailure(node + " ended by itself.")));
    }
}
