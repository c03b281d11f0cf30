package io.highwater.broker.membership;

import io.highwater.metadata.Broker;
import io.highwater.metadata.ClusterImage;

/** When a broker that has started counts as ready. */
public final class Readiness {
    private Readiness() {}

    /**
     * Whether it is active and back in every ISR that it can join. A partition without a leader does not count: it may
     * be waiting for a broker that is started only once this one is ready. Nor does a replica that is being moved in, which
     * may take hours and was never counted on.
     */
    public static boolean backInSync(ClusterImage image, int brokerId) {
        Broker self = image.broker(brokerId);
        return self != null
                && self.active()
                && image.topics().stream()
                        .flatMap(topic -> topic.partitions().stream())
                        .noneMatch(partition -> !partition.offline()
                                && partition.osr().contains(brokerId)
                                && !partition.movingIn(brokerId));
    }
}
