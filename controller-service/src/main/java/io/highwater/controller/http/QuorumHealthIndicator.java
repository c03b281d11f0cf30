package io.highwater.controller.http;

import io.highwater.controller.active.ChangeFeed;
import io.highwater.controller.quorum.Quorum;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.stereotype.Component;

/** A controller is ready when it has a vote and knows which one is active. Liveness does not look at this. */
@Component
final class QuorumHealthIndicator implements HealthIndicator {
    private final Quorum quorum;
    private final ChangeFeed feed;

    QuorumHealthIndicator(Quorum quorum, ChangeFeed feed) {
        this.quorum = quorum;
        this.feed = feed;
    }

    @Override
    public Health health() {
        return quorum.leader()
                .filter(leader -> leader != quorum.nodeId() || feed.serving())
                .map(leader -> Health.up().withDetail("activeController", leader))
                .orElseGet(() -> Health.outOfService()
                        .withDetail("reason", "No controller is active, or this one has not joined the group yet."))
                .build();
    }
}
