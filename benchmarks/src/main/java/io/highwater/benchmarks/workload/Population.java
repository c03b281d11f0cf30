package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.cluster.HighwaterCluster;
import io.highwater.benchmarks.cluster.Patience;
import io.highwater.benchmarks.cluster.RoundTopic;
import io.highwater.benchmarks.records.Payloads;
import io.highwater.benchmarks.records.Verifier;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.TopicPartition;

/** What a cluster holds. Thirty topics come with 300 partitions, 1 GB of records and 1,000 groups. */
final class Population implements AutoCloseable {
    private static final int PARTITIONS = 10;
    private static final int RECORDS_PER_TOPIC = 1_000_000_000 / 30 / Payloads.SIZE_BYTES;
    private static final int GROUPS_AT_ONCE = 500;
    private static final int READ_BACK_ONE_IN = 10;

    final Admin admin;

    private final Contender contender;
    private final Payloads payloads;
    private final List<RoundTopic> topics = new ArrayList<>();
    private int groups;
    private long records;

    Population(Contender contender, HighwaterCluster cluster, Payloads payloads) {
        this.contender = contender;
        this.payloads = payloads;
        admin = Admin.create(Map.of(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG, cluster.bootstrapServers()));
    }

    List<RoundTopic> topics() {
        return List.copyOf(topics);
    }

    int groups() {
        return groups;
    }

    void growTo(int topicCount) {
        while (topics.size() < topicCount) {
            RoundTopic topic = contender.createTopic(PARTITIONS);
            try (Writer writer = new Writer(topic, payloads, Map.of(ProducerConfig.BATCH_SIZE_CONFIG, 256 * 1024))) {
                while (writer.sent() < RECORDS_PER_TOPIC) {
                    writer.send();
                }
                writer.flush();
                records += writer.sent();
            }
            topics.add(topic);
        }
        for (; groups < topicCount * 1_000 / 30; groups += GROUPS_AT_ONCE) {
            IntStream.range(groups, groups + GROUPS_AT_ONCE)
                    .mapToObj(group -> admin.alterConsumerGroupOffsets(name(group), offsetsOf(group))
                            .all())
                    .toList()
                    .forEach(commit -> Patience.get("a group's commit", commit));
        }
    }

    /** Gives a restart something to replay, or to catch up on, in every partition. */
    void writeToEveryPartition() {
        KafkaProducer<byte[], byte[]> producer = contender.producer(Map.of(ProducerConfig.BATCH_SIZE_CONFIG, 1024));
        try {
            partitions()
                    .map(partition -> producer.send(FreshClient.aside(partition)))
                    .toList()
                    .forEach(write -> Patience.get("a write", write));
            records += partitions().count();
        } finally {
            contender.release(producer);
        }
    }

    /** Checks the number of records, every group's offsets, and each record of one topic in ten. */
    void verify() {
        var latest = partitions().collect(Collectors.toMap(partition -> partition, partition -> OffsetSpec.latest()));
        long stored = Patience.get("the logs' ends", admin.listOffsets(latest).all()).values().stream()
                .mapToLong(end -> end.offset())
                .sum();
        if (stored != records) {
            throw new Verifier.Violation("The logs hold " + stored + " records, but " + records + " were written");
        }
        for (int from = 0; from < groups; from += GROUPS_AT_ONCE) {
            Map<String, Integer> some = IntStream.range(from, from + GROUPS_AT_ONCE)
                    .boxed()
                    .collect(Collectors.toMap(Population::name, group -> group));
            var everything = some.keySet().stream()
                    .collect(Collectors.toMap(name -> name, name -> new ListConsumerGroupOffsetsSpec()));
            var found = Patience.get(
                    "the groups' offsets",
                    admin.listConsumerGroupOffsets(everything).all());
            some.forEach((name, group) -> {
                if (!offsetsOf(group).equals(found.get(name))) {
                    throw new Verifier.Violation("Group " + name + " has the wrong offsets: " + found.get(name));
                }
            });
        }
        for (int index = 0; index < topics.size(); index += READ_BACK_ONE_IN) {
            Writer.readBack(topics.get(index), Verifier.exactlyOnce(payloads, RECORDS_PER_TOPIC, PARTITIONS))
                    .finish();
        }
    }

    static String name(int group) {
        return "benchmark-" + group;
    }

    /** Each group reads one topic. */
    Map<TopicPartition, OffsetAndMetadata> offsetsOf(int group) {
        return topics.get(group * 30 / 1_000).partitions().stream()
                .collect(Collectors.toMap(
                        partition -> partition,
                        partition -> new OffsetAndMetadata(group % 100 + partition.partition())));
    }

    private Stream<TopicPartition> partitions() {
        return topics.stream().flatMap(topic -> topic.partitions().stream());
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
