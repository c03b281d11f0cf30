package io.highwater.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.metadata.PartitionId;
import io.highwater.storage.simulation.TestBatches;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Drives one partition of a store, and knows what it must hold now and what it may hold after a crash. */
final class LogModel {
    private record Batch(long baseOffset, int epoch, long producer, int sequence, List<String> values) {
        long endOffset() {
            return baseOffset + values.size();
        }

        ProducedBatch produced() {
            return TestBatches.idempotent(producer, 0, sequence, values.toArray(String[]::new));
        }
    }

    /** After a crash the log may be any prefix of these batches that reaches the offset. */
    private record Possible(List<Batch> batches, long atLeast) {}

    private final SimulatedStore broker;
    private final PartitionId partition;
    private final Random random;

    /** What the log was before cuts and deletions that are not yet known to be durable. */
    private final List<Possible> superseded = new ArrayList<>();

    private List<Batch> batches = new ArrayList<>();
    private long syncedOffset;
    private long highestWatermark;
    private boolean cutting;
    private int epoch;
    private int written;

    LogModel(SimulatedStore broker, PartitionId partition, Random random) {
        this.broker = broker;
        this.partition = partition;
        this.random = random;
    }

    private PartitionLog log() {
        return broker.log(partition);
    }

    long endOffset() {
        return endOf(batches);
    }

    private static long endOf(List<Batch> some) {
        return some.isEmpty() ? 0 : some.get(some.size() - 1).endOffset();
    }

    void append(int valueBytes) {
        if (cutting) {
            return;
        }
        epoch += random.nextInt(6) == 0 ? 1 : 0;
        long producer = random.nextInt(3);
        List<String> values = Stream.generate(() -> written++ + "v".repeat(valueBytes))
                .limit(1 + random.nextInt(3))
                .toList();
        Batch batch = new Batch(endOffset(), epoch, producer, nextSequence(producer), values);
        log().configure(LogSettings.KEEP_ALL.withSegmentBytes(partition.index() % 2 == 0 ? 10_000 : 200_000));
        assertThat(log().appendAsLeader(batch.produced(), epoch))
                .isEqualTo(new Appended(batch.baseOffset(), batch.endOffset(), -1));
        batches.add(batch);
    }

    private int nextSequence(long producer) {
        return batches.stream()
                .filter(batch -> batch.producer() == producer)
                .mapToInt(batch -> batch.values().size())
                .sum();
    }

    void commit() {
        if (!cutting) {
            highestWatermark = Math.max(highestWatermark, log().syncedOffset());
            log().setHighWatermark(log().syncedOffset());
        }
    }

    void truncate(long offset) {
        if (cutting) {
            return;
        }
        noteSynced();
        superseded.add(new Possible(batches, syncedOffset));
        batches = new ArrayList<>(
                batches.stream().filter(batch -> batch.endOffset() <= offset).toList());
        syncedOffset = Math.min(syncedOffset, endOffset());
        cutting = true;
        log().truncateTo(offset, () -> {
            cutting = false;
            assertThat(log().syncedOffset()).isEqualTo(endOffset());
            noteSynced();
            superseded.clear();
        });
    }

    void delete() {
        noteSynced();
        superseded.add(new Possible(batches, syncedOffset));
        broker.shard(partition).delete(log());
        batches = new ArrayList<>();
        syncedOffset = 0;
        cutting = false;
    }

    /** Whatever the store has reported as synced is from now on a promise. */
    void noteSynced() {
        if (!cutting) {
            assertThat(log().syncedOffset()).isBetween(syncedOffset, endOffset());
            syncedOffset = log().syncedOffset();
            if (syncedOffset > 0) {
                superseded.clear();
            }
        }
    }

    /** Checks the recovered log against the promises, and goes on from it. */
    void afterRestart() {
        assertThat(log().damaged()).as("%s is damaged", partition).isFalse();
        assertThat(log().syncedOffset()).isEqualTo(log().endOffset());
        assertThat(log().highWatermark()).isLessThanOrEqualTo(Math.min(highestWatermark, log().endOffset()));
        List<String> found = broker.values(partition);
        superseded.add(new Possible(batches, syncedOffset));
        batches = superseded.stream()
                .filter(possible -> found.size() >= possible.atLeast())
                .map(possible -> possible.batches().stream()
                        .filter(batch -> batch.endOffset() <= found.size())
                        .collect(Collectors.toList()))
                .filter(prefix -> valuesOf(prefix).equals(found))
                .findFirst()
                .orElseThrow(
                        () -> new AssertionError(partition + " has " + found.size() + " records after the restart, "
                                + syncedOffset + " were synced, and it is no prefix of anything that it may be"));
        superseded.clear();
        syncedOffset = endOffset();
        cutting = false;
        check();
    }

    /** Compares a random read, the epochs and the producers with the model. */
    void check() {
        if (cutting) {
            return;
        }
        assertThat(log().endOffset()).isEqualTo(endOffset());
        assertThat(log().lastEpoch())
                .isEqualTo(
                        batches.isEmpty() ? -1 : batches.get(batches.size() - 1).epoch());
        if (batches.isEmpty()) {
            return;
        }
        int index = random.nextInt(batches.size());
        Batch batch = batches.get(index);
        assertThat(log().epochAt(batch.baseOffset())).isEqualTo(batch.epoch());
        List<Batch> upToEpoch =
                batches.stream().filter(each -> each.epoch() <= batch.epoch()).toList();
        assertThat(log().endOfEpoch(batch.epoch())).isEqualTo(new EpochEnd(batch.epoch(), endOf(upToEpoch)));

        List<Batch> ofProducer = batches.stream()
                .filter(each -> each.producer() == batch.producer())
                .toList();
        Batch retried = ofProducer.get(Math.max(0, ofProducer.size() - 1 - random.nextInt(5)));
        assertThat(log().appendAsLeader(retried.produced(), epoch).baseOffset()).isEqualTo(retried.baseOffset());

        long end = batch.endOffset() + random.nextInt(40);
        Batches read = broker.read(partition, batch.endOffset() - 1, end, random.nextInt(30_000), true)
                .value();
        assertThat(read.endOffset()).isBetween(batch.endOffset(), end);
        List<String> expected = valuesOf(batches).subList((int) batch.baseOffset(), (int) read.endOffset());
        assertThat(SimulatedStore.drain(read)).isEqualTo(expected);
    }

    private static List<String> valuesOf(List<Batch> some) {
        return some.stream().flatMap(batch -> batch.values().stream()).toList();
    }
}
