package io.highwater.admin.cluster;

import io.highwater.kit.isr.ImageSource;
import io.highwater.metadata.ClusterImage;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.stereotype.Component;

/** The admin API is ready once it has an image. It stays so without a controller, because records still flow. */
@Component("metadataHealthIndicator")
final class MetadataHealth implements HealthIndicator {
    private final ImageSource images;

    MetadataHealth(ImageSource images) {
        this.images = images;
    }

    @Override
    public Health health() {
        ClusterImage image = images.image();
        return image.identity() == null
                ? Health.outOfService()
                        .withDetail("reason", "No controller has answered yet")
                        .build()
                : Health.up().withDetail("version", image.version()).build();
    }
}
