package io.highwater.kafkatests.differential;

import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.systemtests.protocol.RawClient;
import io.highwater.systemtests.support.KafkaClients;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.ApiVersionsResponseData.ApiVersionCollection;

/** A cluster's three brokers. Scripts number them from 1, though the embedded Kafka's ids start at 0. */
record Brokers(List<Node> nodes, ApiVersionCollection advertised) {
    static final int COUNT = 3;

    static Brokers at(String bootstrapServers) {
        AtomicReference<List<Node>> nodes = new AtomicReference<>();
        try (Admin admin = new KafkaClients(bootstrapServers).admin()) {
            eventually(() -> {
                nodes.set(admin.describeCluster().nodes().get().stream()
                        .sorted(Comparator.comparing(Node::id))
                        .toList());
                assertThat(nodes.get()).hasSize(COUNT);
            });
        }
        try (RawClient client = connect(nodes.get().get(0))) {
            return new Brokers(
                    nodes.get(),
                    client.call(0, new ApiVersionsRequestData(), ApiVersionsResponseData.class)
                            .apiKeys());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    RawClient connect(int number) {
        return connect(nodes.get(number - 1));
    }

    int idOf(int number) {
        return nodes.get(0).id() + number - 1;
    }

    int numberOf(int id) {
        return id - nodes.get(0).id() + 1;
    }

    Optional<Node> listeningOn(int port) {
        return nodes.stream().filter(node -> node.port() == port).findFirst();
    }

    private static RawClient connect(Node node) {
        return new RawClient(new InetSocketAddress(node.host(), node.port()));
    }
}
