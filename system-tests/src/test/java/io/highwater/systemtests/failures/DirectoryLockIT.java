package io.highwater.systemtests.failures;

import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.systemtests.support.CommandResult;
import io.highwater.systemtests.support.Rest;
import io.highwater.testkit.HighwaterExtension;
import io.highwater.testkit.Installation;
import io.highwater.testkit.LocalCluster;
import io.highwater.testkit.Node;
import io.highwater.testkit.NodeProcess;
import io.highwater.testkit.Ports;
import io.highwater.testkit.Sandbox;
import java.nio.file.Path;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(HighwaterExtension.class)
class DirectoryLockIT {

    /** It runs the packaged jar as a user would, on ports of its own, so that only the directory is shared. */
    @ParameterizedTest
    @ValueSource(strings = {"broker-1", "controller-1"})
    void aSecondProcessOnOneDataDirectoryIsRefusedAndTheFirstGoesOn(
            String name, LocalCluster cluster, @TempDir Path temp) throws Exception {
        Node node = Node.parse(name);
        NodeProcess first = cluster.node(node);
        long pid = first.pid();

        try (Sandbox sandbox = Sandbox.under(temp)) {
            Ports ports = sandbox.ports();
            ProcessBuilder second = new ProcessBuilder(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-XX:TieredStopAtLevel=1",
                    "-jar",
                    Installation.find().jar(node.role()).toString(),
                    "--highwater.node-id=1",
                    "--highwater.data-dir=" + first.dataDirectory(),
                    "--highwater.credentials-file=" + cluster.credentialsFile(),
                    "--highwater.controllers=1@127.0.0.1:" + cluster.ports().http(Node.controller(1)),
                    "--server.port=" + ports.http(node),
                    "--highwater.raft-peers=1@127.0.0.1:" + ports.raft(1),
                    "--highwater.replication-port=" + ports.replication(1),
                    "--highwater.listeners.client.port=" + ports.kafka(1));
            CommandResult result = CommandResult.of(second);

            result.failure();
            assertThat(result.out() + result.err())
                    .contains(first.dataDirectory().toString())
                    .containsIgnoringCase("another process");
        }

        assertThat(first.pid()).isEqualTo(pid);
        Rest rest = Rest.of(cluster);
        rest.post("/api/v1/topics/" + rest.createTopic("locked", 1) + "/records", "{\"records\":[{\"value\":\"v\"}]}")
                .expect(200);
    }
}
