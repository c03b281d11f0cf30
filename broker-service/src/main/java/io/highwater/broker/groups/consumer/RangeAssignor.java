package io.highwater.broker.groups.consumer;

import io.highwater.metadata.PartitionId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/**
 * Cuts each topic into one run of partitions for each subscriber. Topics with the same subscribers and the same number
 * of partitions are cut alike, so that one member sees a key in all of them.
 */
final class RangeAssignor implements Assignor {
    @Override
    public List<Set<PartitionId>> assign(List<Subscriber> subscribers, Map<UUID, Integer> partitionCounts) {
        List<Set<PartitionId>> shares = new ArrayList<>();
        subscribers.forEach(subscriber -> shares.add(new HashSet<>()));
        for (Audience audience : Assignor.audiences(subscribers)) {
            int members = audience.members().size();
            for (UUID topic : audience.topics()) {
                int partitions = partitionCounts.getOrDefault(topic, 0);
                for (int rank = 0, next = 0; next < partitions; rank++) {
                    int end = next + partitions / members + (rank < partitions % members ? 1 : 0);
                    for (; next < end; next++) {
                        shares.get(audience.members().get(rank)).add(new PartitionId(topic, next));
                    }
                }
            }
        }
        return shares;
    }
}
