package io.highwater.broker.node;

import io.highwater.broker.loop.FailStop;
import io.highwater.broker.loop.Loops;
import io.highwater.kit.DaemonThreads;
import io.highwater.storage.LogStore;
import io.highwater.storage.StoreExecutors;
import io.highwater.storage.StoreOwner;
import io.highwater.storage.StoreSettings;
import io.highwater.storage.StoreStatistics;
import io.highwater.storage.disk.FileDisk;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/** Opens the log store on real files and threads, and reports on it. */
final class MeteredStore {
    private static final int READ_THREADS = 4;

    private MeteredStore() {}

    @SuppressWarnings("EnumOrdinal") // The states are declared from best to worst.
    static LogStore open(StoreSettings settings, StoreOwner owner, Loops loops, MeterRegistry meters)
            throws IOException {
        Timer syncs = Timer.builder("highwater.journal.sync")
                .description("How long the journal takes to make a group of writes durable")
                .publishPercentileHistogram()
                .minimumExpectedValue(Duration.ofNanos(100_000))
                .maximumExpectedValue(Duration.ofSeconds(10))
                .register(meters);
        LogStore store = LogStore.open(
                new FileDisk(nanos -> syncs.record(nanos, TimeUnit.NANOSECONDS)),
                settings,
                owner,
                new StoreExecutors(
                        loops.all().stream()
                                .<Executor>map(loop -> loop::executeVital)
                                .toList(),
                        threads("journal", 1),
                        threads("segments", 1),
                        threads("reads", READ_THREADS)),
                UUID::randomUUID,
                FailStop::halt);
        bytes("highwater.disk.free", store, StoreStatistics::freeDiskBytes, meters);
        bytes("highwater.disk.size", store, StoreStatistics::dataDiskBytes, meters);
        bytes("highwater.disk.writable", store, StoreStatistics::writableBytes, meters);
        Gauge.builder(
                        "highwater.disk.state",
                        store,
                        reading(figures -> figures.space().ordinal()))
                .description("0 with ample space, 1 while clients' records are refused, 2 while nothing is appended")
                .register(meters);
        bytes("highwater.journal.used", store, StoreStatistics::journalUsedBytes, meters);
        bytes("highwater.storage.memory", store, StoreStatistics::memoryBytes, meters);
        FunctionCounter.builder("highwater.journal.written", store, reading(StoreStatistics::journalWrittenBytes))
                .baseUnit("bytes")
                .register(meters);
        meterScrub(store, meters);
        return store;
    }

    private static void meterScrub(LogStore store, MeterRegistry meters) {
        FunctionCounter.builder(
                        "highwater.scrub.read",
                        store,
                        reading(all -> all.scrub().readBytes()))
                .baseUnit("bytes")
                .register(meters);
        FunctionCounter.builder(
                        "highwater.scrub.flaws",
                        store,
                        reading(all -> all.scrub().flaws()))
                .description("How often the scrub has found a log with bad batches")
                .register(meters);
        FunctionCounter.builder(
                        "highwater.scrub.rebuilt.files",
                        store,
                        reading(all -> all.scrub().rebuiltFiles()))
                .register(meters);
        Gauge.builder(
                        "highwater.scrub.flawed.logs",
                        store,
                        reading(all -> all.scrub().flawedLogs()))
                .description("Logs with bad batches that have not been repaired")
                .register(meters);
        Gauge.builder(
                        "highwater.scrub.pass.ended",
                        store,
                        reading(all -> all.scrub().passEndedMillis() / 1000))
                .description("When the scrub last came through all logs, as Unix time")
                .baseUnit("seconds")
                .register(meters);
    }

    private static Executor threads(String name, int count) {
        return FailStop.guard(Executors.newFixedThreadPool(count, new DaemonThreads(name)));
    }

    private static void bytes(
            String name, LogStore store, ToLongFunction<StoreStatistics> figure, MeterRegistry meters) {
        Gauge.builder(name, store, reading(figure)).baseUnit("bytes").register(meters);
    }

    private static ToDoubleFunction<LogStore> reading(ToLongFunction<StoreStatistics> figure) {
        return store -> {
            try {
                return (double) figure.applyAsLong(store.statistics());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
    }
}
