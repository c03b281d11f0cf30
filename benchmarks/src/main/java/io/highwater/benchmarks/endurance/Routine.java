package io.highwater.benchmarks.endurance;

import io.highwater.benchmarks.cluster.BenchmarkFailure;
import io.highwater.benchmarks.cluster.Patience;
import io.highwater.benchmarks.report.Figures;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;

/**
 * Repeats an activity on a thread of its own. An episode that meets an error is given up, since a busy machine causes
 * timeouts and failovers. A wrong result ends the run.
 */
final class Routine {
    private static final int MOST_PERCENT_GIVEN_UP = 10;

    private final String name;
    private final Duration period;
    private final Activity activity;
    private final Consumer<String> log;
    private final CompletableFuture<Void> ended;
    private volatile boolean stopping;
    private int finished;
    private int givenUp;

    /** @param period the least time from the start of one episode to that of the next */
    Routine(String name, Duration period, Activity activity, Consumer<String> log) {
        this.name = name;
        this.period = period;
        this.activity = activity;
        this.log = log;
        ended = CompletableFuture.runAsync(this::repeat, task -> new Thread(task, name).start());
    }

    /** Throws what has ended it, if anything has. */
    void requireSound() {
        if (ended.isCompletedExceptionally()) {
            Patience.get(name, ended);
        }
    }

    void stop() {
        stopping = true;
    }

    /** Waits for the last episode, after {@link #stop}. */
    void report(Figures figures) {
        Patience.get(name, ended);
        figures.with(name + ", episodes", finished).with(name + ", episodes given up", givenUp);
        if (finished == 0 || 100 * givenUp > MOST_PERCENT_GIVEN_UP * (finished + givenUp)) {
            throw new BenchmarkFailure(name + " gave up " + givenUp + " episodes and finished " + finished);
        }
    }

    private void repeat() {
        try (activity) {
            while (!stopping) {
                long startNanos = System.nanoTime();
                attempt(finished + givenUp);
                Duration rest = period.minusNanos(System.nanoTime() - startNanos);
                Patience.pause(rest.isNegative() ? Duration.ZERO : rest);
            }
            activity.conclude();
        }
    }

    private void attempt(int number) {
        try {
            activity.episode(number);
            finished++;
        } catch (BenchmarkFailure | KafkaException e) {
            givenUp++;
            log.accept(name + " gave up episode " + number + ": " + e.getMessage());
        }
    }
}
