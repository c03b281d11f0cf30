package io.highwater.benchmarks.endurance;

import io.highwater.benchmarks.cluster.BenchmarkFailure;
import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.cluster.HighwaterCluster;
import io.highwater.benchmarks.cluster.Patience;
import io.highwater.benchmarks.cluster.RoundTopic;
import io.highwater.benchmarks.records.Payloads;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.CloseOptions.GroupMembershipOperation;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** The cluster as all activities use it. */
final class Stage implements AutoCloseable {
    static final Duration POLL = Duration.ofMillis(50);

    final Contender contender;
    final HighwaterCluster cluster;
    final Payloads payloads;
    final Admin admin;

    /** Includes those whose episodes were given up, until they are known to be gone. */
    private final Set<String> unwanted = ConcurrentHashMap.newKeySet();

    Stage(Contender contender, HighwaterCluster cluster, Payloads payloads) {
        this.contender = contender;
        this.cluster = cluster;
        this.payloads = payloads;
        admin = Admin.create(Map.of(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG, cluster.bootstrapServers()));
    }

    RoundTopic create(String name, int partitions, Map<String, String> settings) {
        Patience.get(
                "a new topic",
                admin.createTopics(List.of(new NewTopic(name, partitions, (short) 3).configs(settings)))
                        .all());
        return new RoundTopic(contender, name, partitions);
    }

    /** Gives the work a name that was never used, and afterwards deletes the topic of that name, if there is one. */
    void withName(Consumer<String> work) {
        String name = "passing-" + UUID.randomUUID();
        try {
            work.accept(name);
        } finally {
            unwanted.add(name);
        }
        for (String topic : List.copyOf(unwanted)) {
            if (unwanted.remove(topic)) {
                delete(topic);
            }
        }
    }

    void withTopic(int partitions, Consumer<RoundTopic> work) {
        withName(name -> work.accept(create(name, partitions, Map.of())));
    }

    void delete(String topic) {
        try {
            contender.deleteTopic(topic);
        } catch (BenchmarkFailure failure) {
            unwanted.add(topic);
            throw failure;
        }
    }

    /** The producer is closed at once afterwards, whatever it has under way. */
    void withProducer(Map<String, Object> settings, Consumer<KafkaProducer<byte[], byte[]>> work) {
        KafkaProducer<byte[], byte[]> producer = contender.producer(settings);
        try {
            work.accept(producer);
        } finally {
            contender.release(producer);
        }
    }

    /** Writes the records of these numbers to the partitions in turn, and waits until all are acknowledged. */
    void write(KafkaProducer<byte[], byte[]> producer, RoundTopic topic, byte[] key, int from, int to) {
        IntStream.range(from, to)
                .mapToObj(number -> producer.send(
                        new ProducerRecord<>(topic.name(), number % topic.partitionCount(), key, value(number))))
                .toList()
                .forEach(sent -> Patience.get("a write", sent));
    }

    byte[] value(int number) {
        byte[] value = new byte[Payloads.SIZE_BYTES];
        payloads.fill(number, value);
        return value;
    }

    /** Reads whatever the topic holds now. */
    void readAll(RoundTopic topic, Map<String, Object> settings, Consumer<ConsumerRecord<byte[], byte[]>> action) {
        KafkaConsumer<byte[], byte[]> consumer = contender.consumer(settings);
        try {
            consumer.assign(topic.partitions());
            consumer.seekToBeginning(topic.partitions());
            Map<TopicPartition, Long> ends = consumer.endOffsets(topic.partitions());
            Patience.until("the end of a topic", Duration.ZERO, () -> {
                consumer.poll(POLL).forEach(action);
                return ends.entrySet().stream().allMatch(end -> consumer.position(end.getKey()) >= end.getValue());
            });
        } finally {
            abandon(consumer);
        }
    }

    /** As if its process had died: it leaves no group, and waits for no answer. */
    static void abandon(KafkaConsumer<?, ?> consumer) {
        consumer.close(CloseOptions.timeout(Duration.ZERO)
                .withGroupMembershipOperation(GroupMembershipOperation.REMAIN_IN_GROUP));
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
