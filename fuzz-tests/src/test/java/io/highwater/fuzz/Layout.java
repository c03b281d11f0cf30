package io.highwater.fuzz;

import io.highwater.metadata.Broker;
import io.highwater.metadata.BrokerAddresses;
import io.highwater.metadata.Change;
import io.highwater.metadata.ChangeReason;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.Endpoint;
import io.highwater.metadata.Partition;
import io.highwater.metadata.PartitionId;
import io.highwater.metadata.Topic;
import io.highwater.metadata.settings.InternalTopics;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** The cluster that every input starts in. Only broker 1 runs; the controller takes brokers 2 and 3 to be up. */
final class Layout {
    static final String LISTENER = "client";
    static final Change.ClusterFormed IDENTITY = new Change.ClusterFormed(MemoryStore.OWNER.clusterId(), id(99));

    /** Names whose coordinator is broker 1, and broker 2. */
    static final String LOCAL_NAME = "b";

    static final String REMOTE_NAME = "a";

    static final PartitionId PLAIN = new PartitionId(id(1), 0);
    static final PartitionId LED = new PartitionId(id(2), 0);
    static final PartitionId FOLLOWED = new PartitionId(id(2), 1);
    static final PartitionId OFFSETS = new PartitionId(id(4), 0);
    static final PartitionId TRANSACTIONS = new PartitionId(id(5), 0);

    private static final List<Topic> TOPICS = List.of(
            new Topic(id(1), "plain", Map.of(), List.of(alone(0, 1), alone(1, 1))),
            new Topic(
                    id(2),
                    "copied",
                    Map.of(),
                    List.of(
                            new Partition(0, List.of(1, 2, 3), List.of(1, 2), List.of(), 1, 1, 1, 2),
                            new Partition(1, List.of(2, 1), List.of(2, 1), List.of(), 2, 1, 1, 2))),
            new Topic(id(3), "keyed", Map.of("cleanup.policy", "compact"), List.of(alone(0, 1))),
            new Topic(id(4), InternalTopics.OFFSETS, InternalTopics.DEFAULTS, List.of(alone(0, 1), alone(1, 2))),
            new Topic(id(5), InternalTopics.TRANSACTIONS, InternalTopics.DEFAULTS, List.of(alone(0, 1), alone(1, 2))));

    private Layout() {}

    private static UUID id(int number) {
        return new UUID(0x7070707070707070L, number);
    }

    private static Partition alone(int index, int broker) {
        return new Partition(index, List.of(broker), List.of(broker), List.of(), broker, 1, 1, 1);
    }

    /** Each broker's epoch is its id. */
    static ClusterImage withoutTopics(long version) {
        List<Change> changes = new ArrayList<>(List.of(IDENTITY));
        for (int id = 1; id <= 3; id++) {
            Endpoint address = new Endpoint("broker-" + id + ".invalid", 1);
            BrokerAddresses addresses = new BrokerAddresses(Map.of(LISTENER, address), address, address);
            Broker broker =
                    new Broker(id, id, id(10 + id), id(20 + id), addresses, "r" + id, 1, Broker.State.ACTIVE, false);
            changes.add(new Change.BrokerChanged(broker, ChangeReason.BROKER_UP));
        }
        return ClusterImage.EMPTY.with(changes, version);
    }

    static ClusterImage withTopics(long version) {
        return withoutTopics(version - 1)
                .with(TOPICS.stream().<Change>map(Change.TopicCreated::new).toList(), version);
    }

    /** Broker 1 leads, in a new epoch, every partition in whose ISR it is. Its coordinators then load their logs again. */
    static ClusterImage elected(ClusterImage image) {
        List<Change> changes = new ArrayList<>();
        for (Topic topic : image.topics()) {
            for (Partition old : topic.partitions()) {
                if (old.isr().contains(1) && old.move() == null) {
                    Partition next = new Partition(
                            old.index(),
                            old.replicas(),
                            old.isr(),
                            old.elr(),
                            1,
                            old.leaderEpoch() + 2,
                            old.partitionEpoch() + 1,
                            old.minIsr());
                    changes.add(new Change.PartitionChanged(topic.id(), next, ChangeReason.ELECTION_REQUESTED));
                }
            }
        }
        return image.with(changes, image.version() + 1);
    }
}
