package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.Patience;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Writes at a fixed rate, and notes how long the acknowledgements pause. */
final class SteadyWriter {
    private final Writer writer;
    private final Timetable timetable;
    final Pauses pauses;
    private long next;

    SteadyWriter(Writer writer, int partitions, int recordsPerSecond) {
        this.writer = writer;
        timetable = new Timetable(System.nanoTime(), recordsPerSecond);
        pauses = new Pauses(partitions);
    }

    void writeFor(Duration time) {
        long end = next + timetable.recordsPerSecond() * time.toMillis() / 1000;
        writeUntil(() -> next >= end);
    }

    /** Writes until every partition has acknowledged a record that was sent after the fault was complete. */
    <T> T writeThrough(Supplier<T> fault) {
        pauses.faultBegins(System.nanoTime());
        CompletableFuture<T> struck = CompletableFuture.supplyAsync(fault);
        writeUntil(struck::isDone);
        T outcome = Patience.get("the fault", struck);
        long firstAfterFault = next;
        writeUntil(() -> pauses.allReached(firstAfterFault));
        return outcome;
    }

    /** Bounded by the client: a record that it cannot deliver in time fails the next send. */
    private void writeUntil(BooleanSupplier done) {
        while (!done.getAsBoolean()) {
            long index = next++;
            timetable.awaitTurn(index);
            writer.sendInTurn(partition -> pauses.acknowledged(partition, index, System.nanoTime()));
        }
    }
}
