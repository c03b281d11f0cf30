package io.highwater.systemtests.failures;

import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.systemtests.support.IsrWatch;
import io.highwater.systemtests.support.Rest;
import io.highwater.testkit.ClusterOptions;
import io.highwater.testkit.Host;
import io.highwater.testkit.LocalCluster;
import io.highwater.testkit.Node;
import io.highwater.testkit.TemporaryCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Nodes know each other by name, and come back at other addresses as pods do. A hosts file stands in for DNS. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "Other systems have only one loopback address")
@Tag("long")
class NewAddressIT {
    private static final String OLD_ADDRESS = "127.0.0.1";
    private static final String NEW_ADDRESS = "127.0.0.2";

    private final Map<Node, Host> places = new HashMap<>();

    @TempDir
    Path directory;

    @Test
    void nodesThatReturnAtNewAddressesAreFoundByThoseThatKeptRunning() throws IOException {
        place(OLD_ADDRESS, Node.controller(1), Node.controller(2), Node.controller(3), Node.broker(1), Node.broker(2));
        ClusterOptions options = ClusterOptions.defaults()
                .brokers(2)
                .controllers(3)
                .set("highwater.default-replication-factor", "2")
                .jvmOption("-Djdk.net.hosts.file=" + hostsFile())
                .on(places);
        try (TemporaryCluster original = TemporaryCluster.start(options)) {
            Rest rest = Rest.of(original);
            write(rest, topicLedByBroker1(rest, "before"));

            // The leader of the other two has to dial it.
            LocalCluster cluster = move(original, Node.controller(1));
            String meanwhile = rest.createTopic("meanwhile", 1);
            new IsrWatch(new Rest(cluster.controller(1).httpUri()), meanwhile).awaitIsr(List.of(1, 2));

            // From here on, broker 2 and the admin API find no controller and no leader where they last saw one.
            cluster.controller(3).kill();
            cluster = move(cluster, Node.controller(2), Node.broker(1));
            IsrWatch.of(cluster, "before").awaitIsr(List.of(1, 2));

            write(rest, topicLedByBroker1(rest, "after"));
            assertThat(IsrWatch.of(cluster, "after").partition(0).leader()).isEqualTo(1);
        }
    }

    private LocalCluster move(LocalCluster cluster, Node... nodes) throws IOException {
        Stream.of(nodes).forEach(node -> cluster.node(node).kill());
        place(NEW_ADDRESS, nodes);
        LocalCluster moved = cluster.on(places);
        Stream.of(nodes).forEach(node -> moved.node(node).launch());
        Stream.of(nodes).forEach(node -> moved.node(node).start());
        return moved;
    }

    private void place(String address, Node... nodes) throws IOException {
        Stream.of(nodes).forEach(node -> places.put(node, new Host(address, node + ".test", List.of())));
        List<String> lines = places.values().stream()
                .map(host -> host.address() + " " + host.name())
                .toList();
        Files.move(Files.write(directory.resolve("draft"), lines), hostsFile(), StandardCopyOption.ATOMIC_MOVE);
    }

    private Path hostsFile() {
        return directory.resolve("hosts");
    }

    /** A write to it is acknowledged only if broker 2 copies it from broker 1. */
    private static String topicLedByBroker1(Rest rest, String name) {
        String topic = """
                {"name":"%s","assignments":[[1,2]],"configs":{"min.insync.replicas":"2"}}""";
        rest.post("/api/v1/topics", topic.formatted(name)).expect(201);
        return name;
    }

    private static void write(Rest rest, String topic) {
        eventually(() -> rest.post("/api/v1/topics/" + topic + "/records", "{\"records\":[{\"value\":\"v\"}]}")
                .expect(200));
    }
}
