package io.highwater.admin.cluster;

import io.highwater.kit.isr.PartitionCounts;
import io.highwater.metadata.ClusterImage;
import org.jspecify.annotations.Nullable;

/**
 * The cluster's health. Without an active controller the counts are the last known, or null if none ever answered.
 *
 * @param healthy a controller answers, there are brokers, none is down, and every replica is in sync
 */
record ClusterView(
        String clusterId,
        boolean healthy,
        @Nullable Integer activeController,
        @Nullable Integer brokers,
        @Nullable Integer brokersDown,
        @Nullable Integer topics,
        @Nullable Integer partitions,
        @Nullable Integer underReplicatedPartitions,
        @Nullable Integer underMinIsrPartitions,
        @Nullable Integer offlinePartitions) {

    static ClusterView of(String clusterId, ClusterImage image, @Nullable Integer activeController) {
        if (image.identity() == null) {
            return new ClusterView(clusterId, false, activeController, null, null, null, null, null, null, null);
        }
        int brokers = image.brokers().size();
        int down = (int) image.brokers().values().stream()
                .filter(broker -> !broker.live())
                .count();
        PartitionCounts counts = PartitionCounts.of(image);
        return new ClusterView(
                clusterId,
                activeController != null
                        && brokers > 0
                        && down == 0
                        && counts.underReplicated() == 0
                        && counts.offline() == 0,
                activeController,
                brokers,
                down,
                image.topics().size(),
                counts.total(),
                counts.underReplicated(),
                counts.underMinIsr(),
                counts.offline());
    }
}
