package io.highwater.kit.isr;

import io.highwater.metadata.status.OutOfSyncReason;
import io.highwater.metadata.status.ReplicaStatus;
import io.highwater.metadata.status.StatusQuery;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.DoubleBinaryOperator;

/** How far the slowest follower of any partition that this broker leads is behind. */
final class LagGauges implements MeterBinder {
    private final StatusSource local;

    LagGauges(StatusSource local) {
        this.local = local;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        Gauge.builder(
                        "highwater.replica.lag.max.records",
                        () -> largest((leader, follower) -> Optional.ofNullable(follower.position())
                                .map(position -> leader.logEndOffset() - position)))
                .description("The most records that a follower of this broker lacks")
                .register(registry);
        Gauge.builder(
                        "highwater.replica.lag.max.seconds",
                        () -> largest((leader, follower) -> Optional.ofNullable(follower.lagMillis())) / 1000)
                .description("The longest time for which a follower of this broker has been behind")
                .register(registry);
        Gauge.builder(
                        "highwater.move.backlog",
                        () -> over(
                                Double::sum,
                                (leader, follower) -> Optional.ofNullable(follower.lagBytes())
                                        .filter(bytes -> follower.outOfSyncReason() == OutOfSyncReason.MOVING_IN)))
                .baseUnit("bytes")
                .description("What the replicas that are moving in still lack of this broker's logs")
                .register(registry);
    }

    private double largest(BiFunction<ReplicaStatus, ReplicaStatus.Follower, Optional<Long>> lag) {
        return over(Math::max, lag);
    }

    private double over(
            DoubleBinaryOperator combine, BiFunction<ReplicaStatus, ReplicaStatus.Follower, Optional<Long>> lag) {
        return local.status(StatusQuery.replicasOf(null))
                .thenApply(status -> status.replicas().stream()
                        .flatMap(leader ->
                                leader.followers().stream().flatMap(follower -> lag.apply(leader, follower).stream()))
                        .mapToDouble(Long::doubleValue)
                        .reduce(0, combine))
                .completeOnTimeout(Double.NaN, BrokerSurveys.LIMIT_MILLIS, TimeUnit.MILLISECONDS)
                .join();
    }
}
