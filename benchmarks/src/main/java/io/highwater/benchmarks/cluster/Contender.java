package io.highwater.benchmarks.cluster;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.GroupProtocol;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A system under test as its clients see it. Every system gets the same clients and the same topics. */
public final class Contender implements AutoCloseable {
    private static final Duration LOOK_EVERY = Duration.ofMillis(20);

    private final String name;
    private final Optional<ManagedCluster> local;
    private final Map<String, Object> connection;
    private final short replicationFactor;
    private final Map<String, String> topicSettings = new HashMap<>();
    private final Admin admin;
    private final List<String> topics = new ArrayList<>();
    private final List<KafkaProducer<?, ?>> producers = new ArrayList<>();

    /** How the directories of this round's partitions begin: with the topic's name on Kafka, and its id on Highwater. */
    private final List<String> directoryNames = new ArrayList<>();

    private Optional<RoundTopic> standing = Optional.empty();
    private int leadersChosen;
    private boolean closed;

    private Contender(
            String name, Optional<ManagedCluster> local, Map<String, Object> connection, short replicationFactor) {
        this.name = name;
        this.local = local;
        this.replicationFactor = replicationFactor;
        this.connection = connection;
        admin = Admin.create(connection);
    }

    private static Map<String, Object> connection(Map<String, Object> needed, String bootstrap, Properties settings) {
        Map<String, Object> connection = new HashMap<>(needed);
        settings.stringPropertyNames().forEach(key -> connection.put(key, settings.getProperty(key)));
        connection.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, bootstrap);
        return connection;
    }

    public static Contender local(String name, ManagedCluster cluster, Properties settings, short replicationFactor) {
        Map<String, Object> connection = connection(cluster.clientSettings(), cluster.bootstrapServers(), settings);
        return new Contender(name, Optional.of(cluster), connection, replicationFactor);
    }

    public static Contender remote(String name, String bootstrap, Properties settings, short replicationFactor) {
        return new Contender(name, Optional.empty(), connection(Map.of(), bootstrap, settings), replicationFactor);
    }

    /** The same cluster under another name, with a further setting on every topic. */
    public Contender withTopicSetting(String otherName, String key, String value) {
        Contender other = new Contender(otherName, local, connection, replicationFactor);
        other.topicSettings.put(key, value);
        return other;
    }

    public String name() {
        return name;
    }

    /** Empty for a cluster that somebody else runs. */
    public Optional<ManagedCluster> local() {
        return local;
    }

    public Optional<Footprint> footprint() {
        return local.map(Footprint::new);
    }

    public synchronized KafkaProducer<byte[], byte[]> producer(Map<String, Object> settings) {
        requireOpen();
        var producer =
                new KafkaProducer<>(connectionWith(settings), new ByteArraySerializer(), new ByteArraySerializer());
        producers.add(producer);
        return producer;
    }

    /** Closes a producer and forgets it, because even a closed one keeps its buffers. */
    public void release(KafkaProducer<?, ?> producer) {
        producer.close(Duration.ZERO);
        synchronized (this) {
            producers.remove(producer);
        }
    }

    public KafkaConsumer<byte[], byte[]> consumer(Map<String, Object> settings) {
        Map<String, Object> all = connectionWith(settings);
        all.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        return new KafkaConsumer<>(all, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    /** A consumer in a group, which starts at the earliest offset. */
    public KafkaConsumer<byte[], byte[]> member(String group, GroupProtocol protocol) {
        return consumer(Map.of(
                ConsumerConfig.GROUP_ID_CONFIG,
                group,
                ConsumerConfig.GROUP_PROTOCOL_CONFIG,
                protocol.name(),
                ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
                "earliest"));
    }

    public Map<TopicPartition, OffsetAndMetadata> committedOffsets(String group) {
        return Patience.get(
                name + " to list a group's offsets",
                admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata());
    }

    /** Each partition's brokers, as one broker knows them. Empty if that has not heard of the topic. */
    public List<List<Integer>> placement(String topic) {
        return describe(topic).stream()
                .flatMap(described -> described.partitions().stream())
                .map(partition -> partition.replicas().stream().map(Node::id).toList())
                .toList();
    }

    public void awaitBrokers() {
        int needed = local.map(cluster -> cluster.brokers().size()).orElse(1);
        Patience.until(
                name + "'s brokers",
                () -> Patience.get(
                                        name + " to list its brokers",
                                        admin.describeCluster().nodes())
                                .size()
                        >= needed);
    }

    /** Creates a topic for one round, and returns once all its replicas are in sync. */
    public RoundTopic createTopic(int partitions) {
        return create(partitions, topic -> new NewTopic(topic, partitions, replicationFactor));
    }

    /** The same, with further settings. */
    public RoundTopic createTopic(int partitions, Map<String, String> settings) {
        return create(partitions, topic -> new NewTopic(topic, partitions, replicationFactor).configs(settings));
    }

    /** The same, but returns with the cluster's answer, when the brokers may not have heard of the topic yet. */
    public RoundTopic requestTopic(int partitions) {
        return request(partitions, topic -> new NewTopic(topic, partitions, replicationFactor));
    }

    /** Drops the files of this round's topics from the page cache. */
    public void dropFromPageCache() {
        PageCache.drop(local.orElseThrow(), directoryNames);
    }

    public Admin admin() {
        return admin;
    }

    /** Creates a topic on the first three brokers however many there are. They lead in turn. */
    public RoundTopic createTopicOnThreeBrokers(int partitions) {
        List<Integer> replicas = new ArrayList<>(ManagedCluster.BROKERS);
        Map<Integer, List<Integer>> placement = new HashMap<>();
        for (int partition = 0; partition < partitions; partition++) {
            placement.put(partition, List.copyOf(replicas));
            Collections.rotate(replicas, 1);
        }
        return create(partitions, topic -> new NewTopic(topic, placement));
    }

    /** The same, with a replica on each local broker. One leads every partition, and the others share its succession. */
    public RoundTopic createTopicWithOneLeader(int partitions) {
        List<Integer> replicas = new ArrayList<>(local.orElseThrow().brokers());
        // The brokers take turns to lead, so that the same one is not restarted, and cold, in every round.
        Collections.rotate(replicas, leadersChosen++);
        Map<Integer, List<Integer>> placement = new HashMap<>();
        for (int partition = 0; partition < partitions; partition++) {
            placement.put(partition, List.copyOf(replicas));
            Collections.swap(replicas, 1, 2);
        }
        return create(partitions, topic -> new NewTopic(topic, placement));
    }

    /** One partition, led by the first of the replicas, with further settings. */
    public RoundTopic createTopicOn(List<Integer> replicas, Map<String, String> settings) {
        return create(1, topic -> new NewTopic(topic, Map.of(0, replicas)).configs(settings));
    }

    private RoundTopic create(int partitions, Function<String, NewTopic> layout) {
        RoundTopic topic = request(partitions, layout);
        awaitInSync(topic.name());
        return topic;
    }

    private RoundTopic request(int partitions, Function<String, NewTopic> layout) {
        String topic = "benchmark-" + UUID.randomUUID();
        String minIsr = Integer.toString(replicationFactor < 3 ? 1 : replicationFactor / 2 + 1);
        NewTopic request = layout.apply(topic);
        Map<String, String> settings = new HashMap<>(Objects.requireNonNullElse(request.configs(), Map.of()));
        settings.put(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG, minIsr);
        settings.putAll(topicSettings);
        request.configs(settings);
        synchronized (this) {
            requireOpen();
            topics.add(topic);
            var created = admin.createTopics(List.of(request));
            Patience.get(name + " to create a topic", created.all());
            if (local.isPresent()) {
                Uuid id = Patience.get("a topic's id", created.topicId(topic));
                directoryNames.add(topic);
                directoryNames.add(new UUID(id.getMostSignificantBits(), id.getLeastSignificantBits()).toString());
            }
        }
        return new RoundTopic(this, topic, partitions);
    }

    public TopicDescription awaitInSync(String topic) {
        return awaitInSync(topic, Node.noNode().id());
    }

    /** Also waits until that broker leads nothing: one that has just been thawed still describes the past. */
    public TopicDescription awaitInSync(String topic, int deposedBroker) {
        AtomicReference<TopicDescription> found = new AtomicReference<>();
        Patience.until(name + " to have every replica in sync", LOOK_EVERY, () -> {
            describe(topic)
                    .filter(described -> inSync(described, deposedBroker))
                    .ifPresent(found::set);
            return found.get() != null;
        });
        return Objects.requireNonNull(found.get());
    }

    /**
     * Runs a round, then deletes its topics and waits for the work that this leaves behind, so that none of it falls
     * into the next round, which belongs to the other system.
     */
    public <T> T inRound(Supplier<T> round) {
        T result = round.get();
        if (standing.isEmpty()) {
            cleanUp();
        }
        return result;
    }

    /** A topic that takes too long to make for each round. The first round makes it, and it stays until dropped. */
    public RoundTopic standingTopic(Supplier<RoundTopic> make) {
        RoundTopic topic = standing.orElseGet(make);
        standing = Optional.of(topic);
        return topic;
    }

    public void dropStandingTopic() {
        if (standing.isPresent()) {
            standing = Optional.empty();
            cleanUp();
        }
    }

    private void cleanUp() {
        deleteTopics();
        footprint().ifPresent(footprint -> {
            Patience.until(
                    name + " to remove a deleted topic's files", LOOK_EVERY, () -> !footprint.holdsAny(directoryNames));
            directoryNames.clear();
            Commands.syncDisks();
            awaitQuiet(footprint);
        });
    }

    /** Leaves nothing on a cluster that somebody else runs. A local one's data goes with its directory. */
    @Override
    public synchronized void close() {
        closed = true;
        try {
            if (local.isEmpty()) {
                deleteTopics();
            }
        } finally {
            admin.close(Duration.ZERO);
        }
    }

    private Map<String, Object> connectionWith(Map<String, Object> settings) {
        Map<String, Object> all = new HashMap<>(connection);
        all.putAll(settings);
        return all;
    }

    private void requireOpen() {
        if (closed) {
            throw BenchmarkFailure.stopping();
        }
    }

    private synchronized void deleteTopics() {
        // A producer that is still running, as after Ctrl-C, would create its topic again.
        producers.forEach(producer -> producer.close(Duration.ZERO));
        producers.clear();
        List.copyOf(topics).forEach(this::deleteTopic);
    }

    /** Call it only once the topic's producers are closed. */
    public void deleteTopic(String topic) {
        var deleted = admin.deleteTopics(List.of(topic)).all().toCompletionStage();
        Patience.get(
                name + " to delete topic " + topic,
                deleted.exceptionallyCompose(failure -> failure instanceof UnknownTopicOrPartitionException
                                ? CompletableFuture.completedFuture(null)
                                : CompletableFuture.failedFuture(failure))
                        .toCompletableFuture());
        synchronized (this) {
            topics.remove(topic);
        }
    }

    /** As one broker knows it. Empty if that has not heard of the topic. */
    public Optional<TopicDescription> describe(String topic) {
        try {
            var answer = admin.describeTopics(List.of(topic)).allTopicNames();
            return Optional.ofNullable(
                    Patience.get(name + " to describe a topic", answer).get(topic));
        } catch (BenchmarkFailure failure) {
            // The broker that was asked may not have heard of the topic yet.
            if (failure.getCause() instanceof RetriableException) {
                return Optional.empty();
            }
            throw failure;
        }
    }

    private static boolean inSync(TopicDescription topic, int deposedBroker) {
        return topic.partitions().stream()
                .allMatch(partition -> partition.leader() != null
                        && partition.leader().id() != deposedBroker
                        && partition.isr().size() == partition.replicas().size());
    }

    private void awaitQuiet(Footprint footprint) {
        Duration window = Duration.ofMillis(200);
        Patience.until(name + "'s brokers to fall idle", Duration.ZERO, () -> {
            Duration before = footprint.cpuTime();
            Patience.pause(window);
            return footprint.cpuTime().minus(before).compareTo(window.dividedBy(10)) <= 0;
        });
    }
}
