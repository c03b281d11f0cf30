package io.highwater.systemtests.protocol;

import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.systemtests.support.KafkaClients;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.Uuid;

/** A cluster of three brokers, known only through the Kafka protocol. */
final class Cluster implements AutoCloseable {
    private final KafkaClients clients;
    private final Admin admin;
    private final Map<Integer, InetSocketAddress> brokers = new TreeMap<>();

    Cluster(String bootstrapServers) {
        clients = new KafkaClients(bootstrapServers);
        admin = clients.admin();
        eventually(() -> {
            admin.describeCluster()
                    .nodes()
                    .get()
                    .forEach(node -> brokers.put(node.id(), new InetSocketAddress(node.host(), node.port())));
            assertThat(brokers).containsOnlyKeys(1, 2, 3);
        });
    }

    KafkaClients clients() {
        return clients;
    }

    Admin admin() {
        return admin;
    }

    InetSocketAddress address(int broker) {
        return brokers.get(broker);
    }

    RawClient connect(int broker) {
        return new RawClient(address(broker));
    }

    static String newName() {
        return "protocol-" + UUID.randomUUID();
    }

    TestTopic newTopic(int partitions) throws Exception {
        return newTopic(partitions, Map.of());
    }

    /** A topic on all three brokers, with every partition led by broker 1, once every broker knows it. */
    TestTopic newTopic(int partitions, Map<String, String> configs) throws Exception {
        Map<Integer, List<Integer>> replicas =
                IntStream.range(0, partitions).boxed().collect(Collectors.toMap(i -> i, i -> List.of(1, 2, 3)));
        String name = newName();
        Uuid id = admin.createTopics(List.of(new NewTopic(name, replicas).configs(configs)))
                .topicId(name)
                .get();
        TestTopic topic = new TestTopic(name, id);
        for (int broker : brokers.keySet()) {
            try (RawClient client = connect(broker)) {
                eventually(() -> {
                    assertThat(client.metadataOf(name).partitions()).hasSize(partitions);
                    for (int partition = 0; broker == 1 && partition < partitions; partition++) {
                        assertThat(client.listOffset(11, topic.offsetAt(partition, -1))
                                        .errorCode())
                                .isZero();
                    }
                });
            }
        }
        return topic;
    }

    @Override
    public void close() {
        admin.close();
    }
}
