package io.highwater.systemtests.support;

import io.highwater.testkit.Installation;
import io.highwater.testkit.LocalCluster;
import io.highwater.testkit.Node;
import io.highwater.testkit.Ports;
import java.nio.file.Path;

/** Runs a packaged jar as a user would, as node 1 of a cluster that has one already, but on ports of its own. */
public final class SecondProcess {
    private SecondProcess() {}

    public static ProcessBuilder of(Node node, LocalCluster cluster, Ports ports, Path dataDirectory) {
        return new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-jar",
                Installation.find().jar(node.role()).toString(),
                "--highwater.node-id=1",
                "--highwater.data-dir=" + dataDirectory,
                "--highwater.credentials-file=" + cluster.credentialsFile(),
                "--highwater.controllers=1@127.0.0.1:" + cluster.ports().http(Node.controller(1)),
                "--server.port=" + ports.http(node),
                "--highwater.raft-peers=1@127.0.0.1:" + ports.raft(1),
                "--highwater.replication-port=" + ports.replication(1),
                "--highwater.listeners.client.port=" + ports.kafka(1));
    }
}
