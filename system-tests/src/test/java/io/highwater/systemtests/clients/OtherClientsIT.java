package io.highwater.systemtests.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.highwater.systemtests.support.KafkaClients;
import io.highwater.systemtests.support.Rest;
import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("clients")
@HighwaterTest
@Timeout(90)
class OtherClientsIT {
    private static final List<Client> READERS = List.of(Client.KCAT, Client.CONFLUENT_KAFKA, Client.KAFKA_PYTHON);
    private static final List<Client> CLIENTS =
            Stream.concat(READERS.stream(), Stream.of(Client.KAFKAJS)).toList();

    private static final int PARTITIONS = 2;
    private static final int PARTITION = 1;
    /** Each value shrinks even alone, because clients send a batch uncompressed when compression does not pay. */
    private static final List<String> INPUT = IntStream.range(0, 300)
            .mapToObj(number -> "key-" + number + "\t" + ("Pegel " + number + " – 水位;").repeat(40))
            .toList();

    private final LocalCluster cluster;
    private final String bootstrap;
    private final Admin admin;

    OtherClientsIT(LocalCluster cluster) {
        this.cluster = cluster;
        bootstrap = cluster.bootstrapServers();
        admin = KafkaClients.of(cluster).admin();
    }

    @AfterEach
    void disconnect() {
        admin.close();
    }

    @ParameterizedTest(name = "{0}")
    @FieldSource("CLIENTS")
    void listsBrokersAndPartitions(Client client) throws Exception {
        String topic = Rest.of(cluster).createTopic(client + "-metadata", PARTITIONS);

        List<String> expected =
                new ArrayList<>(List.of("partition 0 replicas 3 isr 3", "partition 1 replicas 3 isr 3"));
        for (Node broker : admin.describeCluster().nodes().get()) {
            expected.add("broker " + broker.id() + " " + broker.host() + ":" + broker.port());
        }
        assertThat(client.metadata(bootstrap, topic)).hasSize(5).containsExactlyInAnyOrderElementsOf(expected);
    }

    @ParameterizedTest(name = "{0} with {1}")
    @MethodSource("clientsAndCodecs")
    void whatItWritesIsStoredInItsCodecAndReadBack(Client client, String codec) throws Exception {
        String topic = Rest.of(cluster).createTopic(client + "-" + codec, PARTITIONS);
        List<String> expected = IntStream.range(0, INPUT.size())
                .mapToObj(offset -> offset + "\t" + INPUT.get(offset) + "\tcodec=" + codec)
                .toList();

        client.produce(bootstrap, topic, PARTITION, codec, INPUT);

        List<RecordBatch> stored = StoredBatches.fetch(leader(topic), topic, PARTITION);
        assertThat(stored).extracting(batch -> batch.compressionType().name).containsOnly(codec);
        assertThat(stored).allMatch(RecordBatch::isValid);
        assertThat(lines(stored)).isEqualTo(expected);
        if (READERS.contains(client)) {
            assertThat(client.consume(bootstrap, topic, PARTITION, INPUT.size()))
                    .isEqualTo(expected);
        }
    }

    static Stream<Arguments> clientsAndCodecs() {
        return CLIENTS.stream().flatMap(client -> client.codecs().stream().map(codec -> arguments(client, codec)));
    }

    private Node leader(String topic) throws Exception {
        return admin.describeTopics(List.of(topic))
                .allTopicNames()
                .get()
                .get(topic)
                .partitions()
                .get(PARTITION)
                .leader();
    }

    private static List<String> lines(List<RecordBatch> batches) {
        List<String> lines = new ArrayList<>();
        for (RecordBatch batch : batches) {
            for (Record record : batch) {
                String headers = Stream.of(record.headers())
                        .map(header -> header.key() + "=" + text(ByteBuffer.wrap(header.value())))
                        .collect(Collectors.joining(","));
                lines.add(record.offset() + "\t" + text(record.key()) + "\t" + text(record.value()) + "\t" + headers);
            }
        }
        return lines;
    }

    private static String text(ByteBuffer bytes) {
        return StandardCharsets.UTF_8.decode(bytes).toString();
    }
}
