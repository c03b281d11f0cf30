package io.highwater.systemtests.retention;

import static io.highwater.systemtests.support.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.systemtests.support.IsrWatch;
import io.highwater.systemtests.support.KafkaClients;
import io.highwater.systemtests.support.Rest;
import io.highwater.testkit.LocalCluster;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.LogDirDescription;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.jspecify.annotations.Nullable;

/** A new topic of one partition on brokers 1, 2 and 3, which broker 1 leads. */
final class OneLog implements AutoCloseable {
    static final List<Integer> ALL = List.of(1, 2, 3);

    final TopicPartition partition = new TopicPartition("log-" + UUID.randomUUID(), 0);
    final KafkaClients clients;
    final Admin admin;
    final IsrWatch isr;
    private final LocalCluster cluster;
    private final UUID topicId;

    OneLog(LocalCluster cluster, Map<String, String> settings) throws Exception {
        this.cluster = cluster;
        clients = KafkaClients.of(cluster);
        admin = clients.admin();
        admin.createTopics(List.of(new NewTopic(partition.topic(), Map.of(0, ALL)).configs(settings)))
                .all()
                .get();
        isr = IsrWatch.of(cluster, partition.topic());
        isr.awaitIsr(ALL);
        topicId = Rest.of(cluster).topicId(partition.topic());
    }

    /** {@code "k=v"} is a record, and {@code "k="} a tombstone. */
    void write(String... pairs) {
        write(pairs.length, number -> {
            String[] parts = pairs[number].split("=");
            return record(parts[0].getBytes(UTF_8), parts.length == 1 ? null : parts[1].getBytes(UTF_8));
        });
    }

    void writeMebibytes(int count) {
        byte[] value = new byte[1024];
        write(count * 1024, number -> record(null, value));
    }

    void write(int count, IntFunction<ProducerRecord<byte[], byte[]>> records) {
        AtomicReference<Exception> firstFailure = new AtomicReference<>();
        try (KafkaProducer<byte[], byte[]> producer = clients.producer(Map.of("batch.size", 128 * 1024))) {
            for (int number = 0; number < count; number++) {
                producer.send(records.apply(number), (where, failure) -> firstFailure.compareAndSet(null, failure));
            }
        }
        assertThat(firstFailure.get()).isNull();
    }

    ProducerRecord<byte[], byte[]> record(byte @Nullable [] key, byte @Nullable [] value) {
        return new ProducerRecord<>(partition.topic(), key, value);
    }

    /** Everything that a consumer gets, as {@code "offset:k=v"}. */
    List<String> read() {
        return clients.readAll(partition.topic()).stream()
                .map(record -> record.offset() + ":" + new String(record.key(), UTF_8) + "="
                        + (record.value() == null ? "" : new String(record.value(), UTF_8)))
                .toList();
    }

    /** Gives the low watermark. */
    long deleteBefore(long offset) throws InterruptedException, ExecutionException {
        return admin.deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(offset)))
                .lowWatermarks()
                .get(partition)
                .get()
                .lowWatermark();
    }

    void set(String key, String value) throws InterruptedException, ExecutionException {
        admin.incrementalAlterConfigs(Map.of(
                        new ConfigResource(ConfigResource.Type.TOPIC, partition.topic()),
                        List.of(new AlterConfigOp(new ConfigEntry(key, value), AlterConfigOp.OpType.SET))))
                .all()
                .get();
    }

    /** Waits for the broker to be in the ISR, and makes it the leader. */
    void moveTo(int broker) {
        isr.awaitIsr(ALL);
        Rest.of(cluster)
                .post("/api/v1/topics/" + partition.topic() + "/partitions/0/election", "{\"broker\":" + broker + "}")
                .expect(200);
        eventually(() -> assertThat(isr.partition(0).leader()).isEqualTo(broker));
    }

    /** The broker's data directory, which must be the only one that DescribeLogDirs names. */
    LogDirDescription describe(int broker) throws InterruptedException, ExecutionException {
        Map<String, LogDirDescription> directories = admin.describeLogDirs(List.of(broker))
                .descriptions()
                .get(broker)
                .get();
        Path path = cluster.broker(broker).dataDirectory().toAbsolutePath().normalize();
        assertThat(directories).containsOnlyKeys(path.toString());
        return directories.get(path.toString());
    }

    Path directory(int broker) {
        return cluster.broker(broker).dataDirectory().resolve(topicId + "-0");
    }

    long bytesOnDisk(int broker) {
        return bytesIn(directory(broker).toFile());
    }

    /** A file that is deleted meanwhile counts as empty. */
    static long bytesIn(File file) {
        File[] children = file.listFiles();
        return children == null
                ? file.length()
                : Stream.of(children).mapToLong(OneLog::bytesIn).sum();
    }

    @Override
    public void close() {
        admin.close();
    }
}
