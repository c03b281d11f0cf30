package io.highwater.systemtests.simulation;

import io.highwater.broker.replication.Acks;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;

/** Two topics with any cleanup policy, with producers of every kind and a consumer on each partition. */
final class Workload {
    static final String STEADY = "steady";
    static final String RECREATED = "recreated";

    private final Cluster cluster;
    private final Scheduler scheduler;
    private final List<Producer> producers = new ArrayList<>();
    private final Map<String, String> settings = new TreeMap<>();
    private final int replicationFactor;
    private UUID recreatedId;
    private boolean running = true;

    Workload(Cluster cluster) {
        this(cluster, true);
    }

    /** @param used false to leave the topics idle, for a run that has other clients */
    Workload(Cluster cluster, boolean used) {
        this.cluster = cluster;
        scheduler = cluster.scheduler;
        replicationFactor = cluster.shape.brokers() == 5 && scheduler.chance(0.6) ? 5 : 3;
        int minIsr = scheduler.chance(0.8) ? replicationFactor / 2 + 1 : scheduler.between(1, replicationFactor);
        settings.put("min.insync.replicas", Integer.toString(minIsr));
        settings.putAll(someCleanup(scheduler));
        cluster.trace.note("the topics have %s", settings);
        int partitions = used ? scheduler.between(1, 3) : 1;
        create(STEADY, partitions);
        recreatedId = create(RECREATED, 1);
        if (used) {
            for (int index = 0; index < partitions; index++) {
                use(STEADY, index);
            }
            use(RECREATED, 0);
        }
    }

    void recreateTopic() {
        if (cluster.image().topic(recreatedId) != null) {
            cluster.deleteTopic(recreatedId);
            recreatedId = create(RECREATED, 1);
        }
    }

    void changeMinIsr() {
        cluster.set(STEADY, "min.insync.replicas", Integer.toString(scheduler.between(1, replicationFactor)));
    }

    void stop() {
        running = false;
        producers.forEach(Producer::stop);
    }

    /** Whether every batch that was meant for a topic that still exists has been acknowledged. */
    boolean finished() {
        return cluster.image().topic(recreatedId) != null && producers.stream().allMatch(Producer::finished);
    }

    static Map<String, String> someCleanup(Scheduler scheduler) {
        Map<String, String> settings = new TreeMap<>();
        settings.put("cleanup.policy", scheduler.oneOf(List.of("delete", "delete", "compact", "compact,delete")));
        settings.put("segment.ms", scheduler.oneOf(List.of("300", "2000", "604800000")));
        settings.put("retention.ms", scheduler.oneOf(List.of("-1", "-1", "-1", "500", "4000")));
        settings.put("retention.bytes", scheduler.oneOf(List.of("-1", "-1", "-1", "2000", "30000")));
        settings.put("delete.retention.ms", scheduler.oneOf(List.of("0", "300", "2000")));
        settings.put("min.cleanable.dirty.ratio", scheduler.oneOf(List.of("0.01", "0.5")));
        return settings;
    }

    private boolean compacted() {
        return settings.get("cleanup.policy").contains("compact");
    }

    private UUID create(String name, int partitions) {
        List<List<Integer>> assignments = new ArrayList<>();
        for (int index = 0; index < partitions; index++) {
            List<Integer> brokers = new ArrayList<>(
                    cluster.machines.stream().map(machine -> machine.id).toList());
            Collections.shuffle(brokers, new Random(scheduler.nextLong()));
            assignments.add(brokers.subList(0, replicationFactor));
        }
        return cluster.createTopic(name, assignments, settings);
    }

    private void use(String topic, int index) {
        produce(topic, index, Acks.ALL, true);
        produce(topic, index, scheduler.oneOf(List.of(Acks.NONE, Acks.LEADER, Acks.LEADER, Acks.ALL)), false);
        new Consumers(cluster).follow(new Client(cluster, topic, index), () -> running);
    }

    private void produce(String topic, int index, Acks acks, boolean idempotent) {
        Producer producer = new Producer(cluster, new Client(cluster, topic, index), acks, idempotent, compacted());
        producer.start(scheduler.oneOf(List.of(40, 100, 300)), scheduler.oneOf(List.of(100, 1_000, 4_000)));
        producers.add(producer);
    }
}
