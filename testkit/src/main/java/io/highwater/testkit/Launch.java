package io.highwater.testkit;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A node's process on its way up. */
record Launch(NodeProcess node, Process process, long logPosition) {

    /** Waits until all of them answer. If one ends or never answers, all are killed. */
    static void awaitLive(List<Launch> launches, Duration limit) {
        List<Launch> waiting = new ArrayList<>(launches);
        try {
            boolean live = Io.await(limit, () -> {
                launches.forEach(Launch::requireAlive);
                // One at a time: every request to a starting JVM takes processor time from it.
                while (!waiting.isEmpty()
                        && (waiting.get(0).node.isRemoved()
                                || waiting.get(0).node.isLive())) {
                    waiting.remove(0);
                }
                return waiting.isEmpty();
            });
            if (!live) {
                throw waiting.get(0).failure("did not answer within " + limit.toSeconds() + " s");
            }
        } catch (ClusterException e) {
            launches.forEach(launch -> launch.process.destroyForcibly().onExit().join());
            launches.forEach(launch -> launch.node.kill());
            throw e;
        }
    }

    private void requireAlive() {
        // A broker that was removed while it was down finds that out now, which is no reason to stop the others.
        if (!process.isAlive() && !node.isRemoved()) {
            throw failure("ended while starting, with exit code " + process.exitValue());
        }
    }

    private ClusterException failure(String what) {
        return new ClusterException("%s %s:\n%s\nIts whole log is %s."
                .formatted(node, what, new NodeLog(node.logFile()).cause(logPosition), node.logFile()));
    }
}
