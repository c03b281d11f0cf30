package io.highwater.systemtests.protocol;

import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The stock producer and consumer. */
@ExtendWith(ProtocolCluster.class)
class JavaClientsIT {
    private final Cluster cluster;

    JavaClientsIT(Cluster cluster) {
        this.cluster = cluster;
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private RecordMetadata send(ProducerRecord<byte[], byte[]> record, Map<String, ?> settings) throws Exception {
        try (KafkaProducer<byte[], byte[]> producer = cluster.clients().producer(settings)) {
            return producer.send(record).get();
        }
    }

    /** Sends numbered records round the partitions, and expects to read each partition's share in order. */
    private void roundTrip(String topic, int partitions, int count, Map<String, ?> settings) throws Exception {
        Map<Integer, List<String>> sent = new HashMap<>();
        List<Future<RecordMetadata>> acks = new ArrayList<>();
        try (KafkaProducer<byte[], byte[]> producer = cluster.clients().producer(settings)) {
            for (int i = 0; i < count; i++) {
                String value = i + new Random(i).ints(20).boxed().toList().toString();
                sent.computeIfAbsent(i % partitions, partition -> new ArrayList<>())
                        .add(value);
                acks.add(producer.send(new ProducerRecord<>(topic, i % partitions, null, bytes(value))));
            }
            for (Future<RecordMetadata> ack : acks) {
                ack.get();
            }
            // With acks below all, the last records may be acknowledged before consumers can see them.
            eventually(() -> assertThat(cluster.clients().readAll(topic).stream()
                            .collect(Collectors.groupingBy(
                                    ConsumerRecord::partition,
                                    Collectors.mapping(
                                            record -> new String(record.value(), StandardCharsets.UTF_8),
                                            Collectors.toList()))))
                    .isEqualTo(sent));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "1", "all"})
    void recordsComeBackInOrderWithAnyAcks(String acks) throws Exception {
        roundTrip(cluster.newTopic(6).name(), 6, 12_000, Map.of("acks", acks));
    }

    @ParameterizedTest
    @ValueSource(strings = {"gzip", "snappy", "lz4", "zstd"})
    void batchesKeepTheirCodec(String codec) throws Exception {
        TestTopic topic = cluster.newTopic(3);

        roundTrip(topic.name(), 3, 3000, Map.of("compression.type", codec));

        try (RawClient leader = cluster.connect(1)) {
            MemoryRecords stored = (MemoryRecords)
                    leader.fetch(18, topic.fetch(TestTopic.from(0, 0))).records();
            assertThat(stored.batches())
                    .map(batch -> batch.compressionType().name)
                    .containsOnly(codec);
        }
    }

    @Test
    void aProducerCreatesItsTopicOnFirstUse() throws Exception {
        String topic = Cluster.newName();

        assertThat(send(new ProducerRecord<>(topic, bytes("first")), Map.of()).offset())
                .isZero();

        eventually(() -> assertThat(cluster.clients().readAll(topic))
                .map(ConsumerRecord::value)
                .containsExactly(bytes("first")));
    }

    @Test
    void keysHeadersTombstonesAndTheProducersTimeSurvive() throws Exception {
        String topic = cluster.newTopic(1).name();
        long yesterday = System.currentTimeMillis() - Duration.ofDays(1).toMillis();
        List<Header> headers = List.of(new RecordHeader("h", bytes("1")), new RecordHeader("h", null));

        send(new ProducerRecord<>(topic, 0, yesterday, bytes("key"), null, headers), Map.of());

        assertThat(cluster.clients().readAll(topic)).singleElement().satisfies(record -> {
            assertThat(record.key()).isEqualTo(bytes("key"));
            assertThat(record.value()).isNull();
            assertThat(record.headers()).containsExactlyElementsOf(headers);
            assertThat(record.timestampType()).isEqualTo(TimestampType.CREATE_TIME);
            assertThat(record.timestamp()).isEqualTo(yesterday);
            assertThat(record.leaderEpoch()).contains(0);
        });
    }

    @Test
    void theBrokersTimeReplacesTheProducersWhereTheTopicSaysSo() throws Exception {
        String topic = cluster.newTopic(1, Map.of("message.timestamp.type", "LogAppendTime"))
                .name();
        long before = System.currentTimeMillis();

        RecordMetadata ack =
                send(new ProducerRecord<>(topic, 0, 5L, null, bytes("a")), Map.of("compression.type", "zstd"));

        assertThat(ack.timestamp()).isBetween(before, System.currentTimeMillis());
        assertThat(cluster.clients().readAll(topic)).singleElement().satisfies(record -> {
            assertThat(record.timestampType()).isEqualTo(TimestampType.LOG_APPEND_TIME);
            assertThat(record.timestamp()).isEqualTo(ack.timestamp());
        });
    }

    @Test
    void aRecordLargerThanEveryBufferPassesOnlyWhereTheTopicAllowsIt() throws Exception {
        byte[] value = new byte[40 << 20];
        new Random(1).nextBytes(value);
        Map<String, ?> roomy = Map.of("max.request.size", 64 << 20, "buffer.memory", 64 << 20);
        String strict = cluster.newTopic(1).name();
        String lenient = cluster.newTopic(1, Map.of("max.message.bytes", String.valueOf(64 << 20)))
                .name();

        assertThatThrownBy(() -> send(new ProducerRecord<>(strict, value), roomy))
                .hasCauseInstanceOf(RecordTooLargeException.class);
        send(new ProducerRecord<>(lenient, value), roomy);

        assertThat(cluster.clients().readAll(strict)).isEmpty();
        assertThat(cluster.clients().readAll(lenient))
                .singleElement()
                .matches(record -> Arrays.equals(record.value(), value));
    }
}
