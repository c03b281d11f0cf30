package io.highwater.systemtests.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.systemtests.support.CommandResult;
import io.highwater.systemtests.support.KafkaClients;
import io.highwater.systemtests.support.Rest;
import io.highwater.testkit.LocalCluster;
import io.highwater.testkit.NodeProcess;
import io.highwater.testkit.Sandbox;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class BinClusterIT {
    private static final String ONE_RECORD = "{\"records\":[{\"value\":\"kept\"}]}";

    private Sandbox sandbox;
    private BinCluster bin;
    private LocalCluster cluster;

    @BeforeEach
    void makeSandbox(@TempDir Path temp) {
        sandbox = Sandbox.under(temp.resolve("a user's files"));
        bin = new BinCluster(sandbox);
        cluster = LocalCluster.in(sandbox.directory());
    }

    @AfterEach
    void removeSandbox() {
        sandbox.close();
    }

    @Test
    void aClusterIsStartedGrownKilledRevivedAndWiped() throws Exception {
        int offset = sandbox.ports().offset();
        assertThat(bin.run("up", "--brokers", "2", "--set", "highwater.default-partitions=4")
                        .success())
                .contains("127.0.0.1:" + (9092 + offset), "127.0.0.1:" + (8080 + offset));
        Rest rest = Rest.of(cluster);
        JsonNode topic = rest.post("/api/v1/topics", "{\"name\":\"orders\"}").expect(201);
        assertThat(topic.get("replicationFactor").asInt()).isEqualTo(2);
        assertThat(topic.get("partitions")).hasSize(4);
        rest.post("/api/v1/topics/orders/records", ONE_RECORD).expect(200);

        String pid = bin.run("pid", "broker-1").success();
        assertThat(pid).matches("[0-9]+\n");
        assertThat(ProcessHandle.of(Long.parseLong(pid.strip()))
                        .orElseThrow()
                        .info()
                        .command())
                .hasValueSatisfying(command -> assertThat(command).endsWith("/java"));
        assertThat(bin.run("logs", "broker-1").success()).contains("BrokerApplication");

        bin.run("stop", "broker-2").success();
        assertThat(bin.run("pid", "broker-2").failure()).contains("broker-2 is not running");
        assertThat(bin.run("status").success())
                .containsPattern("broker-1 +" + pid.strip() + " +UP .*kafka " + (9092 + offset))
                .containsPattern("broker-2 +- +DOWN");
        bin.run("up").success();
        assertThat(bin.run("pid", "broker-1").success()).isEqualTo(pid);

        bin.run("start", "broker-3").success();
        rest.post("/api/v1/topics", "{\"name\":\"wide\",\"replicationFactor\":3}")
                .expect(201);

        for (NodeProcess node : cluster.nodes()) {
            bin.run("kill", node.toString()).success();
        }
        assertThat(cluster.nodes()).noneMatch(NodeProcess::isRunning);
        ProcessBuilder upAsBefore = bin.command("up");
        upAsBefore.environment().remove("HIGHWATER_PORT_OFFSET");
        CommandResult.of(upAsBefore).success();
        assertThat(cluster.nodes()).hasSize(5).allMatch(NodeProcess::isReady);
        assertThat(KafkaClients.of(cluster).readAll("orders")).hasSize(1);
        assertThat(rest.post("/api/v1/topics", "{\"name\":\"later\"}")
                        .expect(201)
                        .get("partitions"))
                .hasSize(4);

        bin.run("down").success();
        assertThat(cluster.nodes()).noneMatch(NodeProcess::isRunning);
        try (Stream<Path> files = Files.walk(sandbox.directory().resolve("broker-1/data"))) {
            assertThat(files).anyMatch(file -> file.toString().endsWith(".log"));
        }
        bin.run("down", "--wipe").success();
        assertThat(sandbox.directory()).doesNotExist();
    }

    @Test
    void aPortInUseIsNamedAndNoClusterIsMade() throws Exception {
        int port = sandbox.ports().kafka(2);
        try (ServerSocket taken = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            assertThat(bin.run("up").failure())
                    .contains("Port " + taken.getLocalPort(), "broker-2", "HIGHWATER_PORT_OFFSET");
        }
        assertThat(bin.run("status").success()).contains("no cluster");
    }

    @Test
    void aNodeThatDiesAtStartShowsWhyAndItsSettingIsNotKept() throws Exception {
        assertThat(bin.run("up", "--brokers", "1", "--set", "highwater.default-partitions=many")
                        .failure())
                .contains("ended while starting", "highwater.default-partitions", "many");

        assertThat(cluster.nodes()).noneMatch(NodeProcess::isRunning);
        assertThat(sandbox.directory().resolve("cluster.properties")).content().doesNotContain("many");
    }
}
