package io.highwater.systemtests.retention;

import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import io.highwater.testkit.NodeProcess;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Logs that outgrow the brokers' memory and journals, with the default heap. */
@Tag("load")
@HighwaterTest(shared = false)
class LargeLogIT {
    private static final long MIB = 1 << 20;
    private static final int KEYS = 10_000_000;
    private static final int REWRITTEN = 1_000_000;

    @Test
    void underEndlessWritesWithASizeLimitDiskUseLevelsOff(LocalCluster cluster) throws Exception {
        Map<String, String> limit =
                Map.of("retention.bytes", Long.toString(64 * MIB), "segment.bytes", Long.toString(16 * MIB));
        try (OneLog log = new OneLog(cluster, limit)) {
            for (int round = 1; round <= 8; round++) {
                LongSummaryStatistics used = new LongSummaryStatistics();
                byte[] value = new byte[1024];
                log.write(128 * 1024, number -> {
                    if (number % 4096 == 0) {
                        OneLog.ALL.forEach(broker -> used.accept(log.bytesOnDisk(broker)));
                    }
                    return log.record(null, value);
                });
                System.out.printf(
                        "After %d MiB: at most %d MiB in a replica, %d MiB in the leader's data directory%n",
                        round * 128,
                        used.getMax() / MIB,
                        OneLog.bytesIn(cluster.broker(1).dataDirectory().toFile()) / MIB);
                eventually(() -> assertThat(OneLog.ALL)
                        .allSatisfy(
                                broker -> assertThat(log.bytesOnDisk(broker)).isBetween(64 * MIB, 81 * MIB)));
            }
        }
    }

    @Test
    @Timeout(value = 15, unit = TimeUnit.MINUTES)
    void tenMillionKeysCompact(LocalCluster cluster) throws Exception {
        List<Long> processes = cluster.brokers().stream().map(NodeProcess::pid).toList();
        try (OneLog log = new OneLog(cluster, Map.of("segment.bytes", Long.toString(32 * MIB)))) {
            log.write(KEYS + REWRITTEN, number -> log.record(bytes(number % KEYS), bytes(number)));
            long writtenBytes =
                    log.describe(1).replicaInfos().get(log.partition).size();
            long startNanos = System.nanoTime();
            log.set("segment.ms", "1000");
            log.set("min.cleanable.dirty.ratio", "0.001");
            log.set("cleanup.policy", "compact");
            eventually(Duration.ofMinutes(10), () -> {
                assertThat(OneLog.ALL).allMatch(broker -> log.bytesOnDisk(broker) < writtenBytes * 0.93);
                assertThat(firstOffset(log)).isEqualTo(REWRITTEN);
            });
            System.out.printf(
                    "Three replicas went from %d to %d MiB in %d s%n",
                    writtenBytes / MIB,
                    log.bytesOnDisk(1) / MIB,
                    Duration.ofNanos(System.nanoTime() - startNanos).toSeconds());

            assertThat(countLatest(log)).isEqualTo(KEYS);
            assertThat(cluster.brokers()).map(NodeProcess::pid).isEqualTo(processes);
        }
    }

    private static long firstOffset(OneLog log) {
        try (KafkaConsumer<byte[], byte[]> consumer = log.clients.consumer(Map.of())) {
            return consumer.offsetsForTimes(Map.of(log.partition, 0L))
                    .get(log.partition)
                    .offset();
        }
    }

    /** How many records there are, having checked that the latest of each key is among them. */
    private static int countLatest(OneLog log) {
        BitSet numbers = new BitSet();
        log.clients.readAll(log.partition.topic(), record -> {
            int number = ByteBuffer.wrap(record.value()).getInt();
            if (record.offset() != number || ByteBuffer.wrap(record.key()).getInt() != number % KEYS) {
                throw new IllegalStateException("A record has changed: " + record);
            }
            numbers.set(number);
        });
        assertThat(numbers.nextClearBit(REWRITTEN)).isEqualTo(KEYS + REWRITTEN);
        return numbers.cardinality();
    }

    private static byte[] bytes(int number) {
        return ByteBuffer.allocate(Integer.BYTES).putInt(number).array();
    }
}
