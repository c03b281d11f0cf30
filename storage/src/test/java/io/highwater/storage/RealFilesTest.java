package io.highwater.storage;

import static io.highwater.storage.SimulatedStore.A;
import static io.highwater.storage.SimulatedStore.B;
import static io.highwater.storage.SimulatedStore.OWNER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.highwater.metadata.PartitionId;
import io.highwater.storage.disk.FileDisk;
import io.highwater.storage.simulation.TestBatches;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The production disk, real threads and the default sizes. */
@Timeout(120)
class RealFilesTest {
    @TempDir
    Path directory;

    /** A store with one loop. */
    private static final class RealStore implements AutoCloseable, LogShard.Listener {
        final ExecutorService loop = Executors.newSingleThreadExecutor();
        final List<ExecutorService> others =
                Stream.generate(Executors::newSingleThreadExecutor).limit(3).toList();
        final Semaphore news = new Semaphore(0);
        final AtomicInteger journalSyncs = new AtomicInteger();
        final CompletableFuture<Throwable> failure = new CompletableFuture<>();
        final LogStore store;
        final LogShard shard;

        RealStore(Path dataDir) throws IOException {
            store = LogStore.open(
                    new FileDisk(nanos -> journalSyncs.incrementAndGet()),
                    StoreSettings.in(dataDir),
                    OWNER,
                    new StoreExecutors(List.of(loop), others.get(0), others.get(1), others.get(2)),
                    UUID::randomUUID,
                    failure::complete);
            shard = store.shard(0);
            shard.listen(this);
        }

        <T> T onLoop(Supplier<T> work) {
            return CompletableFuture.supplyAsync(work, loop).join();
        }

        void append(PartitionId partition, String value) {
            await(shard::hasRoom);
            ProducedBatch batch = TestBatches.of(value);
            onLoop(() -> {
                shard.open(partition).configure(LogSettings.KEEP_ALL.withSegmentBytes(40 << 20));
                Appended appended = shard.open(partition).appendAsLeader(batch, 0);
                shard.flush();
                return appended;
            });
        }

        void awaitSynced() {
            await(() -> shard.logs().stream().allMatch(log -> log.syncedOffset() == log.endOffset()));
        }

        private void await(Supplier<Boolean> condition) {
            while (!onLoop(condition)) {
                assertThat(failure).isNotDone();
                news.acquireUninterruptibly();
            }
        }

        void forEachValue(PartitionId partition, Consumer<String> values) {
            PartitionLog log = onLoop(() -> shard.open(partition));
            for (long offset = 0; offset < onLoop(log::endOffset); ) {
                Answer<Batches> answer = new Answer<>();
                long from = offset;
                loop.execute(() -> log.read(from, Long.MAX_VALUE, 1 << 20, true, answer));
                offset = answer.await().endOffset();
                SimulatedStore.drain(answer.await()).forEach(values);
            }
        }

        @Override
        public void synced(PartitionLog log) {
            news.release();
        }

        @Override
        public void damaged(PartitionLog log) {
            failure.complete(new AssertionError(log.partition() + " is damaged"));
        }

        @Override
        public void roomFreed() {
            news.release();
        }

        @Override
        public void close() throws IOException {
            onLoop(shard::hasRoom);
            loop.shutdown();
            store.close();
            others.forEach(ExecutorService::shutdown);
            assertThat(failure).isNotDone();
        }
    }

    /** The other process: writes, says so, and waits to be killed. */
    static final class Writer {
        public static void main(String[] arguments) throws IOException {
            try (RealStore broker = new RealStore(Path.of(arguments[0]))) {
                IntStream.range(0, 50).forEach(i -> broker.append(A, value(i, 100_000)));
                broker.awaitSynced();
                System.out.println("synced");
                System.in.readAllBytes();
            }
        }
    }

    private static String value(int index, int sizeBytes) {
        return index + Character.toString('a' + index % 26).repeat(sizeBytes);
    }

    @Test
    void aSecondProcessIsRefusedAndAfterAKillFindsAllThatWasSynced() throws Exception {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process other = new ProcessBuilder(
                        java,
                        "-cp",
                        System.getProperty("java.class.path"),
                        Writer.class.getName(),
                        directory.toString())
                .redirectErrorStream(true)
                .start();
        try (BufferedReader output = other.inputReader()) {
            assertThat(output.lines().anyMatch("synced"::equals)).isTrue();
            assertThatThrownBy(() -> new RealStore(directory))
                    .hasMessageContaining(directory + " is in use by another process");
        } finally {
            other.destroyForcibly().waitFor();
        }
        List<String> expected =
                IntStream.range(0, 50).mapToObj(i -> value(i, 100_000)).toList();

        List<String> offline = new ArrayList<>();
        OfflineLogs.forEachBatch(directory, (partition, batch) -> offline.addAll(TestBatches.values(batch)));
        assertThat(offline.equals(expected)).isTrue();

        try (RealStore broker = new RealStore(directory)) {
            List<String> recovered = new ArrayList<>();
            broker.forEachValue(A, recovered::add);
            assertThat(recovered.equals(expected)).isTrue();
        }
    }

    @Test
    void moreThanAJournalOfBatchesIsReadBackWithinTheMemoryBudget() throws IOException {
        int batches = 1_200;
        try (RealStore broker = new RealStore(directory)) {
            for (int i = 0; i < batches; i++) {
                broker.append(i % 2 == 0 ? A : B, value(i, 250_000));
            }
            broker.awaitSynced();

            AtomicInteger next = new AtomicInteger();
            broker.forEachValue(
                    A,
                    value -> assertThat(value.equals(value(next.getAndAdd(2), 250_000)))
                            .isTrue());
            assertThat(next).hasValue(batches);
            StoreStatistics statistics = broker.store.statistics();
            assertThat(statistics.journalWrittenBytes()).isGreaterThan(StoreSettings.DEFAULT_JOURNAL_BYTES);
            assertThat(statistics.memoryBytes()).isLessThanOrEqualTo(StoreSettings.DEFAULT_TAIL_BYTES + (4 << 20));
            assertThat(statistics.freeDiskBytes()).isPositive();
            assertThat(broker.journalSyncs).hasPositiveValue();
        }
    }

    @Test
    void aBatchOf64MiBIsStoredAndReadBack() throws IOException {
        String huge = value(1, (64 << 20) - 100);
        try (RealStore broker = new RealStore(directory)) {
            List.of("before", huge, "after").forEach(value -> broker.append(A, value));
            broker.awaitSynced();
        }
        try (RealStore broker = new RealStore(directory)) {
            List<String> read = new ArrayList<>();
            broker.forEachValue(A, read::add);
            assertThat(read.equals(List.of("before", huge, "after"))).isTrue();
        }
    }

    @Test
    void aClosedSegmentIsPlainKafkaBatches() throws IOException {
        try (RealStore broker = new RealStore(directory)) {
            broker.append(A, "a");
            broker.append(A, "b");
        }

        ByteBuffer first = TestBatches.replicated(0, 0, "a");
        ByteBuffer second = TestBatches.replicated(1, 0, "b");
        byte[] expected = ByteBuffer.allocate(first.remaining() + second.remaining())
                .put(first)
                .put(second)
                .array();
        assertThat(directory.resolve(A + "/00000000000000000000.log")).hasBinaryContent(expected);
    }
}
