package io.highwater.kafkatests.streams;

import static io.highwater.systemtests.support.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.kafkatests.support.KafkaProgram;
import io.highwater.systemtests.support.KafkaClients;
import io.highwater.systemtests.support.Rest;
import io.highwater.systemtests.support.RunningProgram;
import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import io.highwater.testkit.NodeProcess;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@HighwaterTest(shared = false)
class ExactlyOnceIT {
    private static final int PARTITIONS = 3;
    private static final int WORDS = 17;
    private static final int ROUNDS = 5;
    private static final Map<String, String> READ_COMMITTED =
            Map.of("isolation.level", "read_committed", "auto.offset.reset", "earliest");

    private final LocalCluster cluster;
    private final KafkaClients clients;
    private final String input;
    private final String output;
    private final KafkaProducer<byte[], byte[]> source;
    private final KafkaConsumer<byte[], byte[]> liveReader;
    private final ScheduledExecutorService feeder = Executors.newSingleThreadScheduledExecutor();
    private final AtomicInteger sent = new AtomicInteger();
    private final Queue<Future<RecordMetadata>> receipts = new ConcurrentLinkedQueue<>();
    private final Map<String, Long> liveCounts = new HashMap<>();

    @TempDir
    private Path directory;

    ExactlyOnceIT(LocalCluster cluster) {
        this.cluster = cluster;
        clients = KafkaClients.of(cluster);
        input = Rest.of(cluster).createTopic("words", PARTITIONS);
        output = Rest.of(cluster).createTopic("counts", PARTITIONS);
        source = clients.producer(Map.of());
        liveReader = clients.consumer(READ_COMMITTED);
        liveReader.assign(IntStream.range(0, PARTITIONS)
                .mapToObj(index -> new TopicPartition(output, index))
                .toList());
    }

    @AfterEach
    void disconnect() {
        feeder.shutdownNow();
        source.close(Duration.ZERO);
        liveReader.close();
    }

    @Test
    void countsAreExactThoughBrokersAndTheApplicationAreKilledAgainAndAgain() throws Exception {
        feeder.scheduleWithFixedDelay(this::sendWord, 0, 5, TimeUnit.MILLISECONDS);
        for (int round = 0; round < ROUNDS; round++) {
            NodeProcess broker = cluster.broker(round % cluster.brokers().size() + 1);
            try (RunningProgram application = start("first")) {
                awaitCounts(application);
                broker.kill();
                awaitCounts(application);
                // Not at once, which would be just after a commit, when no transaction is open.
                Thread.sleep(100L * round);
                application.kill();
            }
            broker.start();
        }

        // With another directory it has another transactional id, so only the timeout ends the last transaction.
        try (RunningProgram application = start("second")) {
            awaitCounts(application);
            feeder.shutdown();
            assertThat(feeder.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
            for (Future<RecordMetadata> receipt : receipts) {
                receipt.get();
            }
            awaitCounts(application);
        }

        Map<String, Long> expected = IntStream.range(0, sent.get())
                .mapToObj(ExactlyOnceIT::word)
                .collect(Collectors.groupingBy(word -> word, Collectors.counting()));
        Map<String, Long> counts = new HashMap<>();
        clients.readAll(output, READ_COMMITTED, record -> takeNextCount(counts, record));
        assertThat(counts).isEqualTo(expected).isEqualTo(liveCounts);
        assertThat(clients.readAll(output))
                .as("with the counts that were aborted")
                .hasSizeGreaterThan(sent.get());
        try (Admin admin = clients.admin()) {
            assertThat(admin.listTopics().names().get())
                    .contains(WordCount.ID + "-words-repartition", WordCount.ID + "-counts-changelog");
        }
    }

    private RunningProgram start(String stateDirectory) throws IOException {
        ProcessBuilder command = KafkaProgram.jvm(
                WordCount.class.getName(),
                List.of(
                        cluster.bootstrapServers(),
                        input,
                        output,
                        directory.resolve(stateDirectory).toString()));
        // A process that is killed leaves its copy of RocksDB's library behind.
        command.environment().put("ROCKSDB_SHAREDLIB_DIR", directory.toString());
        return new RunningProgram(command);
    }

    private void sendWord() {
        int number = sent.getAndIncrement();
        receipts.add(source.send(new ProducerRecord<>(
                input, number % PARTITIONS, null, word(number).getBytes(UTF_8))));
    }

    /** Waits until as many words are counted as have been sent by now. */
    private void awaitCounts(RunningProgram application) {
        long target = sent.get();
        eventually(() -> {
            liveReader.poll(Duration.ofMillis(100)).forEach(record -> takeNextCount(liveCounts, record));
            assertThat(liveCounts.values().stream().mapToLong(count -> count).sum())
                    .as(application::errors)
                    .isGreaterThanOrEqualTo(target);
        });
    }

    /** A wrong count is not an assertion error, since {@code eventually} would try again and pass over it. */
    private static void takeNextCount(Map<String, Long> counts, ConsumerRecord<byte[], byte[]> record) {
        String word = new String(record.key(), UTF_8);
        long expected = counts.merge(word, 1L, Long::sum);
        long count = ByteBuffer.wrap(record.value()).getLong();
        if (count != expected) {
            throw new IllegalStateException("After " + (expected - 1) + ", the count of " + word + " is " + count);
        }
    }

    private static String word(int number) {
        return "word-" + number % WORDS;
    }
}
