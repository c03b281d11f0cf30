package io.highwater.kit.isr;

import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.Move;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;

/** The whole cluster's state as this service knows it. */
final class ClusterGauges implements MeterBinder {
    private final ImageSource images;

    ClusterGauges(ImageSource images) {
        this.images = images;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        partitions(registry, "", "Partitions of all topics", PartitionCounts::total);
        partitions(
                registry,
                ".under.replicated",
                "Partitions with a replica outside the ISR",
                PartitionCounts::underReplicated);
        partitions(registry, ".under.min.isr", "Partitions that refuse acks=all writes", PartitionCounts::underMinIsr);
        partitions(registry, ".offline", "Partitions without a leader", PartitionCounts::offline);
        gauge(registry, "highwater.topics", "Topics", image -> image.topics().size());
        gauge(
                registry,
                "highwater.brokers",
                "Registered brokers",
                image -> image.brokers().size());
        gauge(
                registry,
                "highwater.brokers.down",
                "Registered brokers that are fenced",
                image -> image.brokers().values().stream()
                        .filter(broker -> !broker.live())
                        .count());
        for (Move.Stage stage : Move.Stage.values()) {
            builder("highwater.moves", "Partitions whose replicas are being moved", image -> moves(image, stage))
                    .tag("stage", stage.name().toLowerCase(Locale.ROOT))
                    .register(registry);
        }
        gauge(registry, "highwater.metadata.version", "The version of this service's metadata", ClusterImage::version);
    }

    private void partitions(
            MeterRegistry registry, String kind, String description, ToIntFunction<PartitionCounts> count) {
        gauge(
                registry,
                "highwater.partitions" + kind,
                description,
                image -> count.applyAsInt(PartitionCounts.of(image)));
    }

    private void gauge(MeterRegistry registry, String name, String description, ToDoubleFunction<ClusterImage> value) {
        builder(name, description, value).register(registry);
    }

    private static long moves(ClusterImage image, Move.Stage stage) {
        return image.topics().stream()
                .flatMap(topic -> topic.partitions().stream())
                .filter(partition -> partition.moveStage() == stage)
                .count();
    }

    private Gauge.Builder<?> builder(String name, String description, ToDoubleFunction<ClusterImage> value) {
        return Gauge.builder(name, () -> {
                    ClusterImage image = images.image();
                    // Before the first image, a zero would claim that nothing is wrong.
                    return image.identity() == null ? Double.NaN : value.applyAsDouble(image);
                })
                .description(description);
    }
}
