package io.highwater.broker.node;

import io.highwater.broker.membership.Readiness;
import io.highwater.kit.isr.ImageSource;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/**
 * Up once the broker has registered and got back into its ISRs, which is what a rolling restart waits for. It then stays
 * up: a replica that falls behind later is no reason to take the broker's other partitions away from clients.
 */
final class InSyncHealth implements HealthIndicator {
    private final int brokerId;
    private final ImageSource images;
    private volatile boolean reached;

    InSyncHealth(int brokerId, ImageSource images) {
        this.brokerId = brokerId;
        this.images = images;
    }

    @Override
    public Health health() {
        if (reached || Readiness.backInSync(images.image(), brokerId)) {
            reached = true;
            return Health.up().build();
        }
        return Health.outOfService().build();
    }
}
