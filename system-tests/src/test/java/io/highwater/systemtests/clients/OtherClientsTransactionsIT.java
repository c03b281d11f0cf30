package io.highwater.systemtests.clients;

import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.highwater.systemtests.support.KafkaClients;
import io.highwater.systemtests.support.Rest;
import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.FieldSource;

/**
 * Each script commits, aborts, is fenced in a third transaction, and lets a last one time out. It prints the error of
 * the fenced commit, what its own {@code read_committed} consumer gets, and the error of the late commit.
 */
@Tag("clients")
@HighwaterTest
class OtherClientsTransactionsIT {
    static final List<Arguments> CLIENTS =
            List.of(arguments(Client.CONFLUENT_KAFKA, "_FENCED"), arguments(Client.KAFKAJS, "INVALID_PRODUCER_EPOCH"));

    @ParameterizedTest(name = "{0}")
    @FieldSource("CLIENTS")
    void onlyCommittedRecordsAndOffsetsTakeEffect(ScriptedClient client, String fenced, LocalCluster cluster)
            throws Exception {
        KafkaClients clients = KafkaClients.of(cluster);
        String topic = Rest.of(cluster).createTopic("transactions", 1);
        String group = "readers-of-" + topic;

        List<String> printed = client.script().run(List.of(), "transact", cluster.bootstrapServers(), topic, group);

        assertThat(printed).containsExactly(fenced, "committed", "successor", "plain", fenced);
        assertThat(clients.readAll(topic))
                .as("with the aborted, the fenced and the late one")
                .hasSize(6);
        try (Admin admin = clients.admin()) {
            eventually(() -> {
                assertThat(clients.readCommitted(topic)).containsExactly("committed", "successor", "plain");
                assertThat(admin.listConsumerGroupOffsets(group)
                                .partitionsToOffsetAndMetadata()
                                .get()
                                .values())
                        .extracting(OffsetAndMetadata::offset)
                        .containsExactly(4L);
            });
        }
    }
}
