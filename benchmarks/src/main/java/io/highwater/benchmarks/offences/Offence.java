package io.highwater.benchmarks.offences;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;

/** One way for clients to misbehave. */
public enum Offence {
    OVERSIZED_REQUEST(BadRequests::oversized),
    DECLARED_ARRAYS(BadRequests::declaredArrays),
    TINY_ELEMENTS(BadRequests::tinyElements),
    REPEATED_NAMES(BadRequests::repeatedNames),
    DENSE_BATCHES(BadRequests::denseBatches),
    IDLE_CONNECTIONS(Crowds::idle),
    HALF_SENT_REQUESTS(Crowds::halfSent),
    CONSUMERS_THAT_NEVER_READ(Crowds::neverReading),
    PRODUCERS_FLAT_OUT(Crowds::flatOut),
    DENSE_BATCHES_FLAT_OUT(Crowds::unpacking);

    @SuppressWarnings("ImmutableEnumChecker") // Each is a reference to a static method.
    private final BiFunction<Target, Runnable, List<Duration>> deed;

    Offence(Function<Target, List<Duration>> requests) {
        deed = (target, meanwhile) -> {
            List<Duration> times = requests.apply(target);
            meanwhile.run();
            return times;
        };
    }

    Offence(BiConsumer<Target, Runnable> crowd) {
        deed = (target, meanwhile) -> {
            crowd.accept(target, meanwhile);
            return List.of();
        };
    }

    /**
     * Fails if the broker serves what it must not, or leaves a request without any outcome.
     *
     * @param meanwhile runs while a crowd is at its worst, or after the last of the single requests
     * @return the longest that a single request waited for its outcome; none for a crowd
     */
    public Optional<Duration> commit(Target target, Runnable meanwhile) {
        return deed.apply(target, meanwhile).stream().max(Comparator.naturalOrder());
    }
}
