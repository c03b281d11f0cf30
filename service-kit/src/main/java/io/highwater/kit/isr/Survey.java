package io.highwater.kit.isr;

import io.highwater.metadata.Broker;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.Partition;
import io.highwater.metadata.PartitionId;
import io.highwater.metadata.Topic;
import io.highwater.metadata.status.BrokerStatus;
import io.highwater.metadata.status.OutOfSyncReason;
import io.highwater.metadata.status.ReplicaStatus;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the brokers answered at one moment, read against one image. */
public final class Survey {
    private record Replica(int broker, PartitionId partition) {}

    private final ClusterImage image;
    private final Map<Integer, Long> imageVersions = new HashMap<>();
    private final Map<Replica, ReplicaStatus> replicas = new HashMap<>();

    public Survey(ClusterImage image, Collection<BrokerStatus> answers) {
        this.image = image;
        for (BrokerStatus answer : answers) {
            imageVersions.put(answer.brokerId(), answer.imageVersion());
            answer.replicas()
                    .forEach(status -> replicas.put(new Replica(answer.brokerId(), status.partition()), status));
        }
    }

    /** Whether every live broker answered, and has acted on this version of the metadata. */
    public boolean allKnow(long imageVersion) {
        return image.brokers().values().stream()
                .filter(Broker::live)
                .allMatch(broker -> imageVersions.getOrDefault(broker.id(), -1L) >= imageVersion);
    }

    public List<PartitionView> views(Topic topic) {
        return topic.partitions().stream()
                .map(partition -> view(topic, partition))
                .toList();
    }

    public PartitionView view(Topic topic, Partition partition) {
        PartitionId id = new PartitionId(topic.id(), partition.index());
        ReplicaStatus leader = leaderStatus(id, partition);
        Long highWatermark = leader == null ? null : leader.highWatermark();
        List<PartitionView.ReplicaState> states = partition.replicas().stream()
                .map(broker -> state(broker, partition, replicas.get(new Replica(broker, id)), leader))
                .toList();
        return new PartitionView(
                topic.name(),
                partition.index(),
                partition.offline() ? null : partition.leader(),
                partition.leaderEpoch(),
                partition.preferredLeader(),
                partition.replicas(),
                partition.isr(),
                partition.osr(),
                partition.elr(),
                partition.minIsr(),
                highWatermark,
                leader == null ? null : leader.lastStableOffset(),
                lowWatermark(states),
                partition.lastChange(),
                states);
    }

    /** A broker that leads under another epoch than the image's speaks of another leadership. */
    private @Nullable ReplicaStatus leaderStatus(PartitionId id, Partition partition) {
        ReplicaStatus status = replicas.get(new Replica(partition.leader(), id));
        return status != null && status.leading() && status.leaderEpoch() == partition.leaderEpoch() ? status : null;
    }

    private PartitionView.ReplicaState state(
            int broker, Partition partition, @Nullable ReplicaStatus own, @Nullable ReplicaStatus leader) {
        Long logStart = own == null ? null : own.logStartOffset();
        Long logEnd = own == null ? null : own.logEndOffset();
        Long lagRecords = null;
        Long lagMillis = null;
        OutOfSyncReason leadersReason = null;
        if (leader != null && broker == partition.leader()) {
            lagRecords = 0L;
            lagMillis = 0L;
        } else if (leader != null) {
            for (ReplicaStatus.Follower follower : leader.followers()) {
                if (follower.broker() == broker) {
                    Long position = follower.position();
                    logEnd = logEnd == null ? position : logEnd;
                    lagRecords = position == null ? null : Math.max(0, leader.logEndOffset() - position);
                    lagMillis = follower.lagMillis();
                    leadersReason = follower.outOfSyncReason();
                }
            }
        }
        return new PartitionView.ReplicaState(
                broker, logStart, logEnd, lagRecords, lagMillis, reason(broker, partition, own, leadersReason));
    }

    private @Nullable OutOfSyncReason reason(
            int brokerId, Partition partition, @Nullable ReplicaStatus own, @Nullable OutOfSyncReason leadersReason) {
        Broker broker = image.broker(brokerId);
        if (partition.isr().contains(brokerId)) {
            return null;
        } else if (broker == null || !broker.live()) {
            return OutOfSyncReason.BROKER_DOWN;
        } else if (!broker.active()) {
            return OutOfSyncReason.BROKER_STOPPING;
        } else if (own != null && own.damaged()) {
            return OutOfSyncReason.DAMAGED;
        }
        return partition.offline() ? OutOfSyncReason.NO_LEADER : leadersReason;
    }

    private @Nullable Long lowWatermark(List<PartitionView.ReplicaState> states) {
        Long lowest = null;
        for (PartitionView.ReplicaState state : states) {
            Broker broker = image.broker(state.broker());
            if (broker != null && broker.live()) {
                Long start = state.logStartOffset();
                if (start == null) {
                    // The one that did not answer may be the lowest.
                    return null;
                }
                lowest = lowest == null ? start : Long.valueOf(Math.min(lowest, start));
            }
        }
        return lowest;
    }
}
