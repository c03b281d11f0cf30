package io.highwater.broker.replication;

import io.highwater.metadata.Broker;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.Move;
import io.highwater.metadata.Partition;
import io.highwater.metadata.PartitionId;
import io.highwater.metadata.Topic;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Divides the rate limit of moves among a shard's lanes. A broker's limit holds for all that it sends, from all of its
 * shards, and for all that it receives, from all leaders. Every shard in the cluster works out the same shares from the
 * image, so they need not talk to each other.
 */
final class CopyLanes {
    /** Moves with different limits have lanes of their own, so that a slow one does not hold up a fast one. */
    private record Key(int receiver, @Nullable Long askedBytesPerSecond) {}

    private record Anywhere(int sender, int shard, Key key) {}

    private final ShardContext shard;
    private final Map<Key, CopyLane> lanes = new LinkedHashMap<>();
    private final Map<Integer, Integer> lanesByReceiver = new HashMap<>();
    private int lanesFromThisBroker;
    private long countedVersion = -1;

    CopyLanes(ShardContext shard) {
        this.shard = shard;
    }

    CopyLane to(int receiver, Move move) {
        ClusterImage image = shard.image();
        if (image.version() != countedVersion) {
            count(image);
        }
        CopyLane lane = lanes.computeIfAbsent(new Key(receiver, move.bytesPerSecond()), key -> new CopyLane(shard));
        lane.setRate(Math.min(
                (double) image.throttle(shard.brokerId).sending(move) / Math.max(1, lanesFromThisBroker),
                (double) image.throttle(receiver).receiving(move) / lanesByReceiver.getOrDefault(receiver, 1)));
        return lane;
    }

    private void count(ClusterImage image) {
        Set<Anywhere> all = new HashSet<>();
        for (Topic topic : image.topics()) {
            for (Partition partition : topic.partitions()) {
                Move move = partition.move();
                Broker leader = move == null ? null : image.broker(partition.leader());
                if (move == null || leader == null) {
                    continue;
                }
                for (int receiver : partition.replicas()) {
                    if (partition.movingIn(receiver) && shard.live(receiver)) {
                        int leadersShard = new PartitionId(topic.id(), partition.index()).shard(leader.shards());
                        all.add(new Anywhere(leader.id(), leadersShard, new Key(receiver, move.bytesPerSecond())));
                    }
                }
            }
        }
        countedVersion = image.version();
        lanesFromThisBroker = 0;
        lanesByReceiver.clear();
        Set<Key> wanted = new HashSet<>();
        for (Anywhere lane : all) {
            lanesByReceiver.merge(lane.key().receiver(), 1, Integer::sum);
            if (lane.sender() == shard.brokerId) {
                lanesFromThisBroker++;
                wanted.add(lane.key());
            }
        }
        lanes.entrySet().removeIf(entry -> entry.getValue().idle() && !wanted.contains(entry.getKey()));
    }
}
