package io.highwater.storage;

import static io.highwater.storage.SimulatedStore.A;
import static io.highwater.storage.SimulatedStore.B;
import static io.highwater.storage.SimulatedStore.drain;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.metadata.refusal.ErrorCode;
import io.highwater.storage.simulation.TestBatches;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadTest {
    private final SimulatedStore broker = new SimulatedStore(1);

    @BeforeEach
    void start() throws IOException {
        broker.start();
    }

    @ParameterizedTest(name = "from disk: {0}")
    @ValueSource(booleans = {false, true})
    void aReadKeepsToWholeBatchesWithinItsLimits(boolean fromDisk) throws IOException {
        int size = TestBatches.of("a", "b").bytes().limit();
        Stream.of("ab", "cd", "ef").forEach(pair -> broker.log(A).appendAsLeader(TestBatches.of(pair.split("")), 0));
        if (fromDisk) {
            broker.restartCleanly();
        }

        assertThat(drain(broker.read(A, 3, 6, 1000, false).value())).containsExactly("c", "d", "e", "f");
        assertThat(drain(broker.read(A, 0, 5, 1000, false).value())).containsExactly("a", "b", "c", "d");
        assertThat(drain(broker.read(A, 0, 6, 2 * size - 1, false).value())).containsExactly("a", "b");
        assertThat(drain(broker.read(A, 0, 6, 0, true).value())).containsExactly("a", "b");
        assertThat(broker.read(A, 1, 6, size - 1, false).value().endOffset()).isEqualTo(1);
        assertThat(broker.read(A, 2, 3, 1000, true).value().sizeBytes()).isZero();
        assertThat(broker.read(A, 6, 6, 1000, true).value().sizeBytes()).isZero();
        assertThat(broker.read(A, 7, 7, 1000, true).error()).isEqualTo(ErrorCode.OFFSET_OUT_OF_RANGE);
    }

    @Test
    void aLookUpByTimeReadsNoFileWhenAllThatTheyHoldIsEarlier() throws IOException {
        broker.write(A, 0, "old");
        broker.restartCleanly();
        Answer<Optional<TimedOffset>> old = new Answer<>();
        broker.log(A).findByTimestamp(0, 1, old);
        broker.settle();
        long later = old.value().orElseThrow().timestamp() + 1;
        long before = broker.disk.operations();

        Answer<Optional<TimedOffset>> none = new Answer<>();
        broker.log(A).findByTimestamp(later, 1, none);

        assertThat(none.value()).as("without a turn of the reading threads").isEmpty();
        assertThat(broker.disk.operations()).isEqualTo(before);
    }

    @Test
    void aReadFromDiskLeavesOutTheBeginningOfALargeBatchThatWouldNotFit() throws IOException {
        broker.settings = broker.settings.withSizes(8 << 20, 8 << 20);
        broker.restartCleanly();
        for (int i = 0; i < 4; i++) {
            broker.write(A, 0, "x".repeat(400_000));
        }
        broker.restartCleanly();
        // The index is not synced, and the first read rebuilds it.
        broker.read(A, 0, 1, 0, true).value().release();
        long before = broker.disk.bytesRead();

        Batches batches = broker.read(A, 0, 4, 1_100_000, true).value();

        assertThat(batches.endOffset()).isEqualTo(2);
        assertThat(broker.disk.bytesRead() - before).isLessThan(batches.sizeBytes() + 16_000);
    }

    @Test
    void neighboursInMemoryComeBackAsOneBuffer() {
        broker.write(A, 0, "a", "b");
        broker.write(B, 0, "between");
        broker.write(A, 0, "c");

        assertThat(broker.read(A, 0, 3, 1000, true).value().buffers())
                .map(TestBatches::values)
                .containsExactly(List.of("a", "b"), List.of("c"));
    }

    @Test
    void whatWasReadStaysAsItIsThroughTruncationAndReuseOfTheTailWithoutHoldingWritersUp() {
        broker.write(A, 0, "held");
        Batches held = broker.read(A, 0, 1, 1000, true).value();

        broker.truncate(A, 0);
        broker.fill(A, 1_000);

        assertThat(broker.shard(A).hasRoom()).isTrue();
        assertThat(drain(held)).containsExactly("held");
    }

    @Test
    void theTailLetsGoOfADeletedLogAndKeepsItsNeighbours() {
        broker.write(A, 0, "stays");
        broker.write(B, 0, "goes");
        WeakReference<StoredLog> deleted = new WeakReference<>(((ShardLog) broker.log(B)).stored);

        broker.shard(B).delete(broker.log(B));
        broker.write(A, 0, "too");
        broker.pass(6_000);
        System.gc();

        assertThat(deleted.get()).isNull();
        broker.fill(A, 300);
        assertThat(broker.values(A)).startsWith("stays", "too");
    }

    @Test
    void slowReadersOfSmallBatchesCannotPinEveryChunk() throws IOException {
        broker.settings = broker.settings.withSizes(1 << 20, 1 << 20);
        broker.restartCleanly();
        List<Batches> held = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            broker.write(A, 0, "small");
            held.add(broker.read(A, i, i + 1, 1000, true).value());
            broker.write(B, 0, "x".repeat(100_000));
        }

        // The tail, as much again before the pool is strained, what was pinned in the tail by then, and a block each.
        assertThat(broker.store.statistics().memoryBytes()).isLessThan((3 << 20) + 100 * 4096);
        held.forEach(batches -> assertThat(drain(batches)).containsExactly("small"));
        assertThat(broker.store.statistics().memoryBytes()).isLessThanOrEqualTo(1 << 20);
    }

    @ParameterizedTest(name = "deleted: {0}")
    @ValueSource(booleans = {false, true})
    void aReadFromDiskThatACutOrADeletionOvertakesIsRefusedAndProvesNoDamage(boolean deleted) throws IOException {
        broker.write(A, 0, "old", "old");
        broker.restartCleanly();
        broker.readThread.hold();
        Answer<Batches> answer = broker.read(A, 1, 2, 1000, true);

        if (deleted) {
            broker.shard(A).delete(broker.log(A));
        } else {
            broker.truncate(A, 0);
        }
        broker.write(A, 1, "new", "new");
        broker.idle();
        broker.readThread.resume();
        broker.settle();

        assertThat(answer.error()).isEqualTo(ErrorCode.NOT_LEADER_OR_FOLLOWER);
        assertThat(broker.log(A).damaged()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"intact", "missing", "flipped", "short"})
    void anIndexKeepsReadsShortAndIsRebuiltWhenItIsNoGood(String index) throws IOException {
        List<String> values = broker.fill(A, 2_000);
        broker.store.close();
        broker.start();
        Path file = broker.files(A, ".index").get(0);
        switch (index) {
            case "missing" -> broker.disk.delete(file);
            case "flipped" -> broker.disk.flipBit(file, broker.disk.sizeBytes(file) / 2 + 20);
            case "short" -> broker.disk.shorten(file, 50);
            default -> assertThat(broker.disk.sizeBytes(file)).isPositive();
        }

        assertThat(drain(broker.read(A, 1_990, 1_991, 1, true).value())).containsExactly(values.get(1_990));
        long before = broker.disk.bytesRead();
        assertThat(drain(broker.read(A, 1_500, 1_501, 1, true).value())).containsExactly(values.get(1_500));

        assertThat(broker.disk.bytesRead() - before).isLessThan(150_000);
        assertThat(broker.log(A).damaged()).isFalse();
    }

    @Test
    void searchesByTimeAgreeWithAScanAcrossSegmentsAndTheTail() {
        Random random = new Random(1);
        List<TimedOffset> all = new ArrayList<>();
        broker.log(A).configure(LogSettings.KEEP_ALL.withSegmentBytes(300_000));
        for (int batch = 0; batch < 400; batch++) {
            long[] timestamps = random.longs(3, batch / 2, batch / 2 + 30).toArray();
            broker.log(A).appendAsLeader(TestBatches.timed("x".repeat(700), timestamps), batch / 100);
            broker.settle();
            for (long timestamp : timestamps) {
                all.add(new TimedOffset(all.size(), timestamp, batch / 100));
            }
        }

        for (int end = 0; end <= all.size(); end += 12) {
            long timestamp = random.nextInt(end / 6 + 40);
            Answer<Optional<TimedOffset>> first = new Answer<>();
            Answer<Optional<TimedOffset>> max = new Answer<>();
            broker.log(A).findByTimestamp(timestamp, end, first);
            broker.log(A).findMaxTimestamp(end, max);
            broker.settle();

            List<TimedOffset> visible = all.subList(0, end);
            assertThat(first.value())
                    .isEqualTo(visible.stream()
                            .filter(each -> each.timestamp() >= timestamp)
                            .findFirst());
            assertThat(max.value()).isEqualTo(visible.stream().reduce((a, b) -> b.timestamp() > a.timestamp() ? b : a));
        }
    }

    @Test
    void aSearchInALogWithAppendTimeFindsTheBrokersTimestamp() {
        BatchRules appendTime = new BatchRules(1000, 1000, true, 0, 0, false);
        Appended appended = broker.log(A)
                .appendAsLeader(
                        BatchValidator.validate(TestBatches.timed("v", 1, 2).bytes(), appendTime, 500), 4);
        Answer<Optional<TimedOffset>> answer = new Answer<>();

        broker.log(A).findByTimestamp(2, 2, answer);

        assertThat(appended).isEqualTo(new Appended(0, 2, 500));
        assertThat(answer.value()).contains(new TimedOffset(0, 500, 4));
    }
}
