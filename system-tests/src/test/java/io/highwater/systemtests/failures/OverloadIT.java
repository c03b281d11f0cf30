package io.highwater.systemtests.failures;

import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.benchmarks.offences.Offence;
import io.highwater.benchmarks.offences.Target;
import io.highwater.systemtests.protocol.RawClient;
import io.highwater.systemtests.support.CommandResult;
import io.highwater.systemtests.support.KafkaClients;
import io.highwater.systemtests.support.SecondProcess;
import io.highwater.testkit.ClusterOptions;
import io.highwater.testkit.Node;
import io.highwater.testkit.NodeProcess;
import io.highwater.testkit.TemporaryCluster;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.function.ThrowingConsumer;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** One cluster with little memory, whose first broker is mistreated in one way after another. */
@Tag("load")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OverloadIT {
    private static final Map<Integer, List<Integer>> LED_BY_FIRST = Map.of(0, List.of(1, 2, 3));
    private static final int LAST = Integer.MAX_VALUE;

    @TempDir
    static Path signals;

    private static TemporaryCluster cluster;
    private static KafkaClients clients;
    private static Admin admin;
    private static List<Long> pids;

    @BeforeAll
    static void start() throws IOException {
        cluster = TemporaryCluster.start(ClusterOptions.defaults()
                .jvmOption("-Xmx256m")
                .jvmOption("-XX:MaxDirectMemorySize=256m")
                .jvmOption(MemoryHog.packInto(signals))
                .set("highwater.kafka.auto-create-up-to", "50")
                .set("highwater.producer-memory", "1MB"));
        clients = KafkaClients.of(cluster);
        admin = clients.admin();
        pids = pids();
    }

    @AfterAll
    static void stop() {
        admin.close(Duration.ZERO);
        cluster.close();
    }

    private static List<Long> pids() {
        cluster.nodes()
                .forEach(node -> assertThat(node.isRunning()).as(node::log).isTrue());
        return cluster.nodes().stream().map(NodeProcess::pid).toList();
    }

    private static InetSocketAddress local(int port) {
        return new InetSocketAddress("127.0.0.1", port);
    }

    /** Returns once the first broker leads it. */
    private static Target createTarget(String topic) throws Exception {
        admin.createTopics(List.of(new NewTopic(topic, LED_BY_FIRST).configs(Target.SETTINGS)))
                .all()
                .get();
        eventually(() -> assertThat(clients.readAll(topic)).isEmpty());
        return new Target(local(cluster.ports().kafka(1)), topic);
    }

    /** Runs the trouble, which is given a check that a producer and a consumer are both getting on. */
    private static void keepWorkingThrough(String topic, ThrowingConsumer<Runnable> trouble) throws Throwable {
        createTarget(topic);
        try (Load load = new Load(clients, topic, Map.of("compression.type", "lz4"));
                var consumer = clients.consumer(Map.of("max.poll.records", 100_000))) {
            List<TopicPartition> partition = List.of(new TopicPartition(topic, 0));
            consumer.assign(partition);
            load.awaitProgress();
            trouble.accept(() -> {
                consumer.seekToEnd(partition);
                consumer.position(partition.get(0));
                load.awaitProgress();
                eventually(
                        () -> assertThat(consumer.poll(Duration.ofSeconds(1))).isNotEmpty());
            });
            load.finish();
            load.assertNoWriteFailed();
            load.assertNothingLostOrDoubled();
        } finally {
            assertThat(pids()).isEqualTo(pids);
        }
    }

    @ParameterizedTest
    @EnumSource
    void wellBehavedClientsKeepWorkingThrough(Offence offence) throws Throwable {
        Target target = createTarget("abused-" + offence.ordinal());
        keepWorkingThrough(offence.name(), check -> offence.commit(target, check));
        admin.deleteTopics(List.of(target.topic())).all().get();
    }

    @Test
    void theInternalPortsDropStrangers() throws Throwable {
        byte[] unfinished = "POST /raft/v1/vote HTTP/1.1\r\nHost: ".getBytes(StandardCharsets.US_ASCII);
        List<Socket> strangers = new ArrayList<>();
        keepWorkingThrough("strangers", check -> {
            for (int i = 0; i < 600; i++) {
                strangers.add(new Socket("127.0.0.1", cluster.ports().replication(1)));
            }
            for (int i = 0; i < 256; i++) {
                strangers.add(new Socket("127.0.0.1", cluster.ports().raft(1)));
                strangers.get(strangers.size() - 1).getOutputStream().write(unfinished);
            }
            try (Socket surplus = new Socket("127.0.0.1", cluster.ports().raft(1))) {
                // Well within the 30 s after which a silent connection is closed anyway.
                surplus.setSoTimeout(20_000);
                assertThat(surplus.getInputStream().read()).isNegative();
            }
            check.run();
        });
        for (Socket stranger : strangers) {
            stranger.close();
        }
        assertThat(cluster.broker(1).log()).contains("highwater.replication.max-unauthenticated");
    }

    @Test
    void aFloodOfProducersDoesNotStopATransactionFromCommittingOffsets() throws Exception {
        String topic = "crowded";
        Map<Integer, List<Integer>> partitions =
                IntStream.range(0, 15).boxed().collect(Collectors.toMap(index -> index, index -> List.of(1, 2, 3)));
        admin.createTopics(List.of(new NewTopic(topic, partitions))).all().get();
        eventually(() -> assertThat(clients.readAll(topic)).isEmpty());
        try (RawClient flood = new RawClient(local(cluster.ports().kafka(1)));
                var producer = clients.producer(Map.of("transactional.id", topic))) {
            ProduceResponseData last = null;
            for (long id = 1_000_000; id < 1_000_100; id++) {
                last = flood.call(9, firstWrites(topic, partitions.keySet(), id), ProduceResponseData.class);
            }
            assertThat(last.toString()).contains("highwater.producer-memory");

            TopicPartition read = new TopicPartition(topic, 0);
            producer.initTransactions();
            producer.beginTransaction();
            try (var consumer = clients.consumer(Map.of("group.id", topic))) {
                producer.sendOffsetsToTransaction(Map.of(read, new OffsetAndMetadata(7)), consumer.groupMetadata());
                producer.commitTransaction();
                assertThat(consumer.committed(Set.of(read)).get(read).offset()).isEqualTo(7);
            }
        } finally {
            admin.deleteTopics(List.of(topic)).all().get();
        }
    }

    private static ProduceRequestData firstWrites(String topic, Set<Integer> partitions, long producerId) {
        var writes = new ProduceRequestData.TopicProduceData().setName(topic);
        for (int index : partitions) {
            writes.partitionData()
                    .add(new ProduceRequestData.PartitionProduceData()
                            .setIndex(index)
                            .setRecords(MemoryRecords.withIdempotentRecords(
                                    Compression.NONE, producerId, (short) 0, 0, new SimpleRecord(new byte[1]))));
        }
        ProduceRequestData request =
                new ProduceRequestData().setAcks((short) -1).setTimeoutMs(30_000);
        request.topicData().add(writes);
        return request;
    }

    @Test
    @Order(LAST - 1)
    void topicsAreCreatedOnFirstUseOnlyUpToALimit() throws Exception {
        List<MetadataRequestData.MetadataRequestTopic> names = new ArrayList<>();
        for (int i = 0; i < 20_000; i++) {
            names.add(new MetadataRequestData.MetadataRequestTopic().setName("invented-" + i));
        }
        try (RawClient client = new RawClient(local(cluster.ports().kafka(1)))) {
            eventually(() -> {
                client.call(12, new MetadataRequestData().setTopics(names), MetadataResponseData.class);
                assertThat(cluster.broker(1).log()).contains("highwater.kafka.auto-create-up-to");
            });
        }
        // Up to a hundred can be under way when the limit is reached.
        assertThat(admin.listTopics().names().get().size()).isLessThanOrEqualTo(150);
    }

    @Test
    void aBrokerWhoseSettingsDoNotFitItsMemoryDoesNotStart(@TempDir Path temp) throws Exception {
        ProcessBuilder second = SecondProcess.of(Node.broker(1), cluster, cluster.ports(), temp);
        second.command().add("--highwater.tail-size=4TB");

        CommandResult result = CommandResult.of(second);

        result.failure();
        assertThat(result.out()).contains("for highwater.tail-size", "Raise -XX:MaxDirectMemorySize");
    }

    @Test
    @Order(LAST)
    void eachServiceExitsWhenItsDirectMemoryRunsOut() throws Exception {
        NodeProcess broker = cluster.broker(1);
        Path signal = Files.writeString(signals.resolve(String.valueOf(broker.pid())), MemoryHog.QUIETLY);
        for (NodeProcess node : List.of(cluster.admin(), cluster.controller(1))) {
            Files.writeString(signals.resolve(String.valueOf(node.pid())), "aloud");
        }
        eventually(
                () -> assertThat(!Files.exists(signal) || !broker.isRunning()).isTrue());

        // Netty catches the error when it cannot make room for this request.
        try (Socket client = new Socket("127.0.0.1", cluster.ports().kafka(1))) {
            client.getOutputStream()
                    .write(ByteBuffer.allocate(30 << 20).putInt(40 << 20).array());
        } catch (SocketException ended) {
            // Whether that was the exit is checked next.
        }

        for (NodeProcess node : List.of(broker, cluster.admin(), cluster.controller(1))) {
            eventually(() -> assertThat(node.isRunning()).as("%s", node).isFalse());
            assertThat(node.log()).contains("The process stops, because it is out of memory");
        }
    }
}
