package io.highwater.metadata.planning;

import io.highwater.metadata.Broker;
import io.highwater.metadata.BrokerAddresses;
import io.highwater.metadata.Change;
import io.highwater.metadata.ChangeReason;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.ClusterPolicy;
import io.highwater.metadata.Endpoint;
import io.highwater.metadata.Partition;
import io.highwater.metadata.Topic;
import io.highwater.metadata.command.MoveOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A cluster that is only an image. Its default factor is 1, and a move is over as soon as it is ordered. */
final class Sketch {
    ClusterImage image = ClusterImage.EMPTY;
    private final List<Change> pending = new ArrayList<>();
    private int topics;

    /** Brokers from 1 on, in these racks. */
    Sketch(int brokers, IntFunction<String> rackOf) {
        change(new Change.PolicyChanged(new ClusterPolicy(1, 1, 1, true, true, Map.of())));
        Endpoint address = new Endpoint("127.0.0.1", 1);
        BrokerAddresses addresses = new BrokerAddresses(Map.of(), address, address);
        for (int id = 1; id <= brokers; id++) {
            UUID own = new UUID(1, id);
            set(new Broker(id, 1, own, own, addresses, rackOf.apply(id), 1, Broker.State.ACTIVE, false));
        }
    }

    static Sketch of(int brokers) {
        return new Sketch(brokers, id -> null);
    }

    Sketch down(int id) {
        return set(image.broker(id).withState(Broker.State.FENCED));
    }

    Sketch draining(int id) {
        return set(image.broker(id).withDraining(true));
    }

    Sketch topic(String name, List<List<Integer>> replicas) {
        queue(name, replicas);
        return flush();
    }

    /** Topics whose partitions are on the first brokers: at random, or else in turn. */
    Sketch topics(int count, int partitions, int factor, int onBrokers, Random random) {
        List<Integer> ids =
                new ArrayList<>(IntStream.rangeClosed(1, onBrokers).boxed().toList());
        for (int topic = 0; topic < count; topic++) {
            List<List<Integer>> replicas = new ArrayList<>();
            for (int partition = 0; partition < partitions; partition++) {
                if (random == null) {
                    Collections.rotate(ids, 1);
                } else {
                    Collections.shuffle(ids, random);
                }
                replicas.add(List.copyOf(ids.subList(0, factor)));
            }
            queue("t" + topics, replicas);
        }
        return flush();
    }

    Sketch replace(String topic, Partition partition) {
        return change(new Change.PartitionChanged(image.topic(topic).id(), partition, ChangeReason.BROKER_DOWN));
    }

    Sketch change(Change change) {
        pending.add(change);
        return flush();
    }

    /** Returns how many replicas had to be copied. */
    int carryOut(List<MoveOrder> orders) {
        int copied = 0;
        for (MoveOrder order : orders) {
            List<Integer> before = image.partition(order.partition()).replicas();
            copied += (int)
                    order.target().stream().filter(id -> !before.contains(id)).count();
            pending.add(new Change.PartitionChanged(
                    order.partition().topicId(),
                    partition(order.partition().index(), order.target()),
                    ChangeReason.MOVE_FINISHED));
        }
        flush();
        return copied;
    }

    List<List<Integer>> replicas(String topic) {
        return image.topic(topic).partitions().stream().map(Partition::replicas).toList();
    }

    /** For each topic, each partition's replicas. */
    List<List<List<Integer>>> replicas() {
        return image.topics().stream().map(topic -> replicas(topic.name())).toList();
    }

    private Sketch set(Broker broker) {
        return change(new Change.BrokerChanged(broker, ChangeReason.BROKER_UP));
    }

    private void queue(String name, List<List<Integer>> replicas) {
        List<Partition> partitions = IntStream.range(0, replicas.size())
                .mapToObj(index -> partition(index, replicas.get(index)))
                .toList();
        pending.add(new Change.TopicCreated(new Topic(new UUID(2, topics++), name, Map.of(), partitions)));
    }

    private Sketch flush() {
        image = image.with(pending, image.version() + 1);
        pending.clear();
        return this;
    }

    private static Partition partition(int index, List<Integer> replicas) {
        return new Partition(index, replicas, replicas, List.of(), replicas.get(0), 0, 0, 1);
    }
}
