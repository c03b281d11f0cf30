package io.highwater.systemtests.volume;

import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.systemtests.support.IsrWatch;
import io.highwater.systemtests.support.KafkaClients;
import io.highwater.systemtests.support.Rest;
import io.highwater.systemtests.support.StoredLog;
import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@HighwaterTest(shared = false)
@Tag("load")
class GigabyteIT {
    private static final int RECORD_BYTES = 1024;
    private static final int RECORDS = 1 << 20;
    private static final int PARTITIONS = 3;

    @Test
    void theStockClientReadsBackAGigabyteAndAllThreeReplicasHoldTheSameBytes(LocalCluster cluster) throws IOException {
        String topic = Rest.of(cluster).createTopic("gigabyte", PARTITIONS);
        KafkaClients clients = KafkaClients.of(cluster);

        write(clients, topic);
        assertReadsBackIdenticalAndInOrder(clients, topic);

        IsrWatch.of(cluster, topic).awaitIsr(List.of(1, 2, 3));
        UUID topicId = Rest.of(cluster).topicId(topic);
        cluster.kill();
        assertThat(StoredLog.assertIdentical(cluster.brokers(), topicId)).isGreaterThan((long) RECORDS * RECORD_BYTES);
    }

    private static void write(KafkaClients clients, String topic) {
        AtomicReference<Exception> firstFailure = new AtomicReference<>();
        try (KafkaProducer<byte[], byte[]> producer = clients.producer(Map.of())) {
            for (int number = 0; number < RECORDS && firstFailure.get() == null; number++) {
                producer.send(
                        new ProducerRecord<>(topic, value(number)),
                        (where, failure) -> firstFailure.compareAndSet(null, failure));
            }
        }
        assertThat(firstFailure.get()).isNull();
    }

    private static void assertReadsBackIdenticalAndInOrder(KafkaClients clients, String topic) {
        BitSet seen = new BitSet();
        int[] lowestNext = new int[PARTITIONS];
        long[] nextOffset = new long[PARTITIONS];
        clients.readAll(topic, record -> {
            int number = ByteBuffer.wrap(record.value()).getInt();
            int partition = record.partition();
            if (record.offset() != nextOffset[partition]++
                    || number < lowestNext[partition]
                    || seen.get(number)
                    || !Arrays.equals(record.value(), value(number))) {
                throw new AssertionError("Record " + number + " is changed, doubled or out of order: " + record);
            }
            lowestNext[partition] = number + 1;
            seen.set(number);
        });
        assertThat(seen.cardinality()).isEqualTo(RECORDS);
    }

    /** A record's number, and then noise that follows from it. */
    private static byte[] value(int number) {
        byte[] value = new byte[RECORD_BYTES];
        new SplittableRandom(number).nextBytes(value);
        return ByteBuffer.wrap(value).putInt(number).array();
    }
}
