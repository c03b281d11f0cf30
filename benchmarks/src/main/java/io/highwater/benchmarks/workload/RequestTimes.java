package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.cluster.HighwaterCluster;
import io.highwater.benchmarks.cluster.Patience;
import io.highwater.benchmarks.cluster.RoundTopic;
import io.highwater.benchmarks.records.Payloads;
import io.highwater.benchmarks.records.Verifier;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.ObjDoubleConsumer;
import org.HdrHistogram.Histogram;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.TopicPartition;

/** The median time of each kind of request, sent one at a time by a client that does nothing else. */
record RequestTimes(
        Contender contender,
        HighwaterCluster cluster,
        Population population,
        Duration each,
        ObjDoubleConsumer<String> report) {
    private static final int LEAST_CALLS = 3;
    private static final List<String> REST_LISTS = List.of(
            "/api/v1/topics?partitions=false",
            "/api/v1/topics",
            "/api/v1/partitions",
            "/api/v1/groups",
            "/actuator/prometheus");

    void measure() {
        produce();
        consume();
        time("list groups", () -> {
            int listed = Patience.get(
                            "the groups", population.admin.listGroups().all())
                    .size();
            if (listed != population.groups()) {
                throw new Verifier.Violation(listed + " of " + population.groups() + " groups are listed");
            }
        });
        time("create and delete a topic", () -> {
            String name = "benchmark-" + UUID.randomUUID();
            Patience.get(
                    "a topic",
                    population
                            .admin
                            .createTopics(List.of(new NewTopic(name, 1, (short) 3)))
                            .all());
            contender.deleteTopic(name);
        });
        for (String path : REST_LISTS) {
            time("GET " + path, () -> RestWide.ask(cluster, rest -> rest.get(path)));
        }
    }

    private void produce() {
        RoundTopic topic = contender.createTopic(1);
        try (Writer writer = new Writer(topic, new Payloads(0), Map.of(ProducerConfig.LINGER_MS_CONFIG, 0))) {
            time("produce", () -> {
                writer.send();
                writer.flush();
            });
            writer.verify();
        }
        contender.deleteTopic(topic.name());
    }

    private void consume() {
        RoundTopic oldest = population.topics().get(0);
        TopicPartition partition = oldest.partitions().get(0);
        Map<TopicPartition, OffsetAndMetadata> offsets = population.offsetsOf(0);
        try (KafkaConsumer<byte[], byte[]> consumer = contender.consumer(Map.of(
                ConsumerConfig.GROUP_ID_CONFIG, Population.name(0),
                ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false,
                ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, 1,
                // Leaves a record of the first batch over, so that the client does not fetch ahead.
                ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 1,
                ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 0))) {
            consumer.assign(List.of(partition));
            time("fetch an old batch from disk", () -> {
                consumer.seek(partition, 1);
                Patience.until(
                        "a record",
                        Duration.ZERO,
                        () -> !consumer.poll(Duration.ofSeconds(1)).isEmpty());
            });
            time("offset commit", () -> consumer.commitSync(offsets));
            time("offset fetch", () -> consumer.committed(offsets.keySet()));
            time("metadata of all topics", consumer::listTopics);
        }
        time(
                "metadata of one topic",
                () -> Patience.get(
                        "a topic",
                        population.admin.describeTopics(List.of(oldest.name())).allTopicNames()));
    }

    /** The first round warms the code. */
    private void time(String request, Runnable call) {
        medianMillis(call);
        report.accept(request + ", ms", medianMillis(call));
    }

    private double medianMillis(Runnable call) {
        Histogram micros = new Histogram(3);
        long endNanos = System.nanoTime() + each.toNanos();
        while (micros.getTotalCount() < LEAST_CALLS || System.nanoTime() - endNanos < 0) {
            long startNanos = System.nanoTime();
            call.run();
            micros.recordValue((System.nanoTime() - startNanos) / 1000);
        }
        return micros.getValueAtPercentile(50) / 1000.0;
    }
}
