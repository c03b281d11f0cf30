package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.HighwaterCluster;
import io.highwater.benchmarks.cluster.Patience;
import io.highwater.testkit.Node;
import io.highwater.testkit.NodeProcess;
import java.time.Duration;
import java.util.function.ObjDoubleConsumer;

/** How long nodes take to stop and to come back. A broker is back when it is in all its ISRs again. */
record RestartTimes(HighwaterCluster cluster, Population population, ObjDoubleConsumer<String> report) {
    private static final Duration LOOK_EVERY = Duration.ofMillis(20);

    void measure() {
        NodeProcess stopped = cluster.node(Node.broker(1));
        population.writeToEveryPartition();
        time("broker: clean stop", stopped::stop);
        population.writeToEveryPartition();
        timeReturn("broker: start after a clean stop", stopped::start);

        NodeProcess killed = cluster.node(Node.broker(2));
        population.writeToEveryPartition();
        time("coordinators: all groups served after a kill", () -> {
            killed.kill();
            awaitGroups();
        });
        population.writeToEveryPartition();
        timeReturn("broker: start after a kill", killed::start);

        NodeProcess controller = cluster.node(Node.controller(1));
        controller.stop();
        timeReturn("controller: start after a clean stop", controller::start);
        controller.kill();
        timeReturn("controller: start after a kill", controller::start);

        population.writeToEveryPartition();
        timeReturn("all nodes: start after a kill", () -> {
            cluster.killAndStartAll();
            awaitGroups();
        });
    }

    private void awaitGroups() {
        Patience.until("every group's coordinator", LOOK_EVERY, () -> {
            String list = RestWide.ask(cluster, rest -> rest.get("/api/v1/groups?limit=1"));
            return list.contains("\"complete\":true") && list.matches(".*\"total\":" + population.groups() + "\\b.*");
        });
    }

    private void timeReturn(String what, Runnable start) {
        time(what, start);
        RestWide.awaitHealth(cluster);
    }

    private void time(String what, Runnable work) {
        long startNanos = System.nanoTime();
        work.run();
        report.accept(what + ", s", (System.nanoTime() - startNanos) / 1e9);
    }
}
