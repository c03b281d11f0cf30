package io.highwater.kafkatests.tools;

import static io.highwater.kafkatests.support.KafkaProgram.KAFKA_BROKER_API_VERSIONS;
import static io.highwater.kafkatests.support.KafkaProgram.KAFKA_CONFIGS;
import static io.highwater.kafkatests.support.KafkaProgram.KAFKA_LEADER_ELECTION;
import static io.highwater.kafkatests.support.KafkaProgram.KAFKA_TOPICS;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.systemtests.support.Rest;
import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

@HighwaterTest
class AdminToolsIT {
    private final LocalCluster cluster;
    private final Tools tools;
    private final Rest rest;

    AdminToolsIT(LocalCluster cluster) {
        this.cluster = cluster;
        tools = new Tools(cluster.bootstrapServers());
        rest = Rest.of(cluster);
    }

    @Test
    void topics() throws Exception {
        assertThat(tools.run(
                        KAFKA_TOPICS,
                        "--create --topic orders --replica-assignment 1:2:3,2:3:1 --config retention.ms=60000"))
                .containsExactly("Created topic orders.");
        assertThat(tools.refusal(KAFKA_TOPICS, "--create --topic orders --partitions 2 --replication-factor 3"))
                .contains("already exists");
        tools.run(KAFKA_TOPICS, "--alter --topic orders --partitions 3");

        assertThat(tools.run(KAFKA_TOPICS, "--describe --topic orders"))
                .satisfiesExactly(
                        line -> assertThat(line)
                                .contains("PartitionCount: 3 ReplicationFactor: 3", "retention.ms=60000"),
                        line -> assertThat(line)
                                .startsWith("Topic: orders Partition: 0 Leader: 1 Replicas: 1,2,3 Isr: 1,2,3"),
                        line -> assertThat(line).startsWith("Topic: orders Partition: 1 Leader: 2 Replicas: 2,3,1"),
                        line -> assertThat(line).startsWith("Topic: orders Partition: 2"));
        assertThat(tools.run(KAFKA_TOPICS, "--list --exclude-internal"))
                .contains("orders")
                .doesNotContain("__consumer_offsets");

        cluster.broker(3).stop();
        assertThat(tools.run(KAFKA_TOPICS, "--describe --topic orders --under-replicated-partitions"))
                .hasSize(3);
        assertThat(tools.run(KAFKA_TOPICS, "--describe --topic orders --under-min-isr-partitions"))
                .isEmpty();

        tools.run(KAFKA_TOPICS, "--delete --topic orders");
        rest.get("/api/v1/topics/orders").expect(404);
    }

    @Test
    void configs() throws Exception {
        String topic = rest.createTopic("configs", 1);
        String entity = "--entity-type topics --entity-name " + topic;

        tools.run(
                KAFKA_CONFIGS,
                "%s --alter --add-config retention.ms=5000,cleanup.policy=[compact,delete],segment.ms=60000",
                entity);
        tools.run(KAFKA_CONFIGS, "%s --alter --delete-config segment.ms", entity);
        assertThat(tools.refusal(KAFKA_CONFIGS, "%s --alter --add-config retention.ms=soon", entity))
                .contains("InvalidConfigurationException", "retention.ms");

        assertThat(tools.run(KAFKA_CONFIGS, "%s --describe", entity))
                .map(line -> line.split(" ")[0])
                .containsExactly("Dynamic", "cleanup.policy=compact,delete", "retention.ms=5000");
        assertThat(tools.run(KAFKA_CONFIGS, "--topic %s --describe --all", topic))
                .anyMatch(line -> line.startsWith("min.insync.replicas=2 "));
        assertThat(tools.run(KAFKA_CONFIGS, "--entity-type brokers --describe --all"))
                .filteredOn(line -> line.startsWith("node.id="))
                .hasSize(3);
    }

    @Test
    void leaderElection() throws Exception {
        String topic = rest.createTopic("election", 1);
        String partition = "/api/v1/topics/" + topic + "/partitions/0";
        JsonNode replicas = rest.get(partition).expect(200).get("replicas");
        rest.post(partition + "/election", "{\"broker\":" + replicas.get(1) + "}")
                .expect(200);

        assertThat(tools.run(KAFKA_LEADER_ELECTION, "--election-type preferred --topic %s --partition 0", topic))
                .containsExactly("Successfully completed leader election (PREFERRED) for partitions " + topic + "-0");
        assertThat(rest.get(partition).expect(200).get("leader")).isEqualTo(replicas.get(0));
        assertThat(tools.run(KAFKA_LEADER_ELECTION, "--election-type unclean --topic %s --partition 0", topic))
                .containsExactly("Valid replica already elected for partitions " + topic + "-0");
        assertThat(tools.run(KAFKA_LEADER_ELECTION, "--election-type preferred --all-topic-partitions"))
                .noneMatch(line -> line.contains(topic));
    }

    @Test
    void brokerApiVersions() throws Exception {
        List<String> lines = tools.run(KAFKA_BROKER_API_VERSIONS, "");

        assertThat(lines).filteredOn(line -> line.contains("(id: ")).hasSize(3);
        assertThat(lines).filteredOn("Fetch(1): 4 to 18 [usable: 18],"::equals).hasSize(3);
    }
}
