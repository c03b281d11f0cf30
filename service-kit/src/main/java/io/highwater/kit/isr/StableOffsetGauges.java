package io.highwater.kit.isr;

import io.highwater.metadata.PartitionId;
import io.highwater.metadata.status.ReplicaStatus;
import io.highwater.metadata.status.StatusQuery;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** How far, and for how long, transactions hold back the readers of the partitions that this broker leads. */
final class StableOffsetGauges implements MeterBinder {
    private record Stop(PartitionId partition, long offset) {}

    private final StatusSource local;

    /** When each was first seen. A log does not know when a transaction began, and one that hangs has no coordinator. */
    private Map<Stop, Long> seenNanos = Map.of();

    StableOffsetGauges(StatusSource local) {
        this.local = local;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        Gauge.builder("highwater.lso.lag.max.records", () -> measure(StableOffsetGauges::largestLag))
                .description("The most offsets between a last stable offset and its high watermark")
                .register(registry);
        Gauge.builder("highwater.lso.stuck.max.seconds", () -> measure(this::longestStop))
                .description(
                        "The longest time for which readings of this meter have found a last stable offset held in one place")
                .register(registry);
    }

    private double measure(ToDoubleFunction<List<ReplicaStatus>> figure) {
        return local.status(new StatusQuery(StatusQuery.Scope.HELD_BACK, null))
                .thenApply(status -> figure.applyAsDouble(status.replicas()))
                .completeOnTimeout(Double.NaN, BrokerSurveys.LIMIT_MILLIS, TimeUnit.MILLISECONDS)
                .join();
    }

    private static double largestLag(List<ReplicaStatus> held) {
        return (double) held.stream()
                .mapToLong(one -> one.highWatermark() - one.lastStableOffset())
                .reduce(0, Math::max);
    }

    private synchronized double longestStop(List<ReplicaStatus> held) {
        long nowNanos = System.nanoTime();
        Map<Stop, Long> before = seenNanos;
        seenNanos = held.stream()
                .map(one -> new Stop(one.partition(), one.lastStableOffset()))
                .collect(Collectors.toMap(stop -> stop, stop -> before.getOrDefault(stop, nowNanos)));
        return seenNanos.values().stream().mapToLong(since -> nowNanos - since).reduce(0, Math::max) / 1e9;
    }
}
