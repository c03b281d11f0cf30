package io.highwater.systemtests.failures;

import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.systemtests.support.CommandResult;
import io.highwater.systemtests.support.Rest;
import io.highwater.systemtests.support.SecondProcess;
import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import io.highwater.testkit.Node;
import io.highwater.testkit.NodeProcess;
import io.highwater.testkit.Sandbox;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@HighwaterTest
class DirectoryLockIT {

    @ParameterizedTest
    @ValueSource(strings = {"broker-1", "controller-1"})
    void aSecondProcessOnOneDataDirectoryIsRefusedAndTheFirstGoesOn(
            String name, LocalCluster cluster, @TempDir Path temp) throws Exception {
        Node node = Node.parse(name);
        NodeProcess first = cluster.node(node);
        long pid = first.pid();

        try (Sandbox sandbox = Sandbox.under(temp)) {
            ProcessBuilder second = SecondProcess.of(node, cluster, sandbox.ports(), first.dataDirectory());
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
