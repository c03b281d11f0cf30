package io.highwater.systemtests.failures;

import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.systemtests.support.KafkaClients;
import io.highwater.systemtests.support.Rest;
import io.highwater.testkit.ClusterOptions;
import io.highwater.testkit.TemporaryCluster;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every broker leads one partition and follows two, and all get the largest batches that they admit, at once. */
@Tag("load")
class LargeBatchesIT {
    private static final int BATCHES = 3;
    private static final int HEADERS_BYTES = 1 << 10;

    @ParameterizedTest(name = "{1} MiB with {0} MB")
    @CsvSource({"512, 64", "256, 46"})
    void theyAreStoredOnceAndNoBrokerRunsOutOfMemory(int memoryMegabytes, int batchMegabytes) throws Exception {
        byte[] value = new byte[(batchMegabytes << 20) - HEADERS_BYTES];
        new Random(1).nextBytes(value);
        try (TemporaryCluster cluster = TemporaryCluster.start(ClusterOptions.defaults()
                .jvmOption("-Xmx" + memoryMegabytes + "m")
                .jvmOption("-XX:MaxDirectMemorySize=" + memoryMegabytes + "m"))) {
            KafkaClients clients = KafkaClients.of(cluster);
            try {
                CompletableFuture.allOf(
                                IntStream.range(0, 3).mapToObj(first -> create(clients, first)).toList().stream()
                                        .map(topic -> CompletableFuture.runAsync(
                                                () -> writeAndRead(clients, topic, value),
                                                task -> new Thread(task).start()))
                                        .toArray(CompletableFuture[]::new))
                        .join();
                Rest.Response page = Rest.of(cluster).get("/api/v1/topics/large-0/partitions/0/records?offset=0");
                assertThat(page.expect(413).toString()).contains("highwater.rest.body-memory");
            } finally {
                cluster.nodes()
                        .forEach(node ->
                                assertThat(node.isRunning()).as(node::log).isTrue());
            }
        }
    }

    private static String create(KafkaClients clients, int first) {
        List<Integer> replicas =
                IntStream.range(first, first + 3).mapToObj(n -> n % 3 + 1).toList();
        NewTopic topic = new NewTopic("large-" + first, Map.of(0, replicas))
                .configs(Map.of("max.message.bytes", String.valueOf(64 << 20)));
        try (Admin admin = clients.admin()) {
            admin.createTopics(List.of(topic))
                    .all()
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
        }
        eventually(() -> assertThat(clients.readAll(topic.name())).isEmpty());
        return topic.name();
    }

    private static void writeAndRead(KafkaClients clients, String topic, byte[] value) {
        try (var producer = clients.producer(
                Map.of("max.request.size", 64 << 20, "buffer.memory", 64 << 20, "max.block.ms", 120_000))) {
            for (int i = 0; i < BATCHES; i++) {
                producer.send(new ProducerRecord<>(topic, value));
            }
        }
        List<Boolean> intact = new ArrayList<>();
        clients.readAll(topic, record -> intact.add(Arrays.equals(record.value(), value)));
        assertThat(intact).hasSize(BATCHES).containsOnly(true);
    }
}
