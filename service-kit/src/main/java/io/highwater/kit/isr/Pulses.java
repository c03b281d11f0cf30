package io.highwater.kit.isr;

import io.highwater.metadata.Broker;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.LongSupplier;

/**
 * Tells a frozen broker from one that is slow at a hard question, by asking it an easy one. So a caller can give up on
 * the first after a second, and still be patient with the second.
 */
public final class Pulses {
    /** Covers the remaining steps of the requests that waited, and no more. */
    private static final long SILENCE_HOLDS_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private record Probe(long startNanos, CompletableFuture<?> outcome) {}

    private final Function<Broker, CompletableFuture<?>> probe;
    private final LongSupplier clockNanos;
    private final Map<Integer, Probe> probes = new ConcurrentHashMap<>();
    private final Map<Integer, Long> foundSilentNanos = new ConcurrentHashMap<>();

    Pulses(Function<Broker, CompletableFuture<?>> probe, LongSupplier clockNanos) {
        this.probe = probe;
        this.clockNanos = clockNanos;
    }

    /** Starts a probe, unless one is under way. */
    public void take(Broker broker) {
        CompletableFuture<Object> outcome = new CompletableFuture<>();
        if (probes.putIfAbsent(broker.id(), new Probe(clockNanos.getAsLong(), outcome)) == null) {
            probe.apply(broker)
                    .orTimeout(BrokerSurveys.LIMIT_MILLIS, TimeUnit.MILLISECONDS)
                    .whenComplete((answer, failure) -> {
                        if (failure instanceof TimeoutException) {
                            foundSilentNanos.put(broker.id(), clockNanos.getAsLong());
                        } else {
                            foundSilentNanos.remove(broker.id());
                        }
                        probes.remove(broker.id());
                        outcome.complete(broker);
                    });
        }
    }

    /** Cancels the call if a probe that is under way goes unanswered. */
    <T> CompletableFuture<T> watching(Broker broker, CompletableFuture<T> call) {
        Probe underWay = probes.get(broker.id());
        if (underWay != null) {
            underWay.outcome().thenRun(() -> {
                if (foundSilent(broker)) {
                    call.cancel(false);
                }
            });
        }
        return call;
    }

    /** Whether a probe has just gone unanswered, or the one that followed it at once has had no answer yet. */
    public boolean foundSilent(Broker broker) {
        Probe underWay = probes.get(broker.id());
        Long whenNanos = foundSilentNanos.get(broker.id());
        long unaskedUntilNanos = underWay == null ? clockNanos.getAsLong() : underWay.startNanos();
        return whenNanos != null && unaskedUntilNanos - whenNanos < SILENCE_HOLDS_NANOS;
    }
}
