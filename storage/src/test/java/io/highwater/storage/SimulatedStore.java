package io.highwater.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.metadata.PartitionId;
import io.highwater.storage.simulation.SimulatedDisk;
import io.highwater.storage.simulation.SimulatedThreads;
import io.highwater.storage.simulation.SimulatedThreads.SimulatedThread;
import io.highwater.storage.simulation.TestBatches;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.compress.Compression;

/** A store on a simulated disk and simulated threads, through any number of restarts. */
final class SimulatedStore implements LogShard.Listener {
    static final Path DATA = Path.of("/broker/data");
    static final StoreOwner OWNER = new StoreOwner("cluster", 1);
    static final PartitionId A = new PartitionId(new UUID(1, 1), 0);
    static final PartitionId B = new PartitionId(new UUID(1, 1), 1);

    final SimulatedDisk disk;
    final List<String> events = new ArrayList<>();
    final List<Throwable> failures = new ArrayList<>();
    StoreSettings settings =
            StoreSettings.in(DATA).withSizes(256 << 10, 128 << 10).withReserve(0L);
    StoreOwner owner = OWNER;
    int shards = 1;
    LogStore store;
    SimulatedThreads threads;
    SimulatedThread journalThread;
    SimulatedThread segmentThread;
    SimulatedThread readThread;

    private final Random random;
    private long nowMillis;

    SimulatedStore(long seed) {
        random = new Random(seed);
        disk = new SimulatedDisk(random.nextLong());
    }

    SimulatedStore start() throws IOException {
        threads = new SimulatedThreads(random.nextLong());
        journalThread = threads.newThread();
        segmentThread = threads.newThread();
        readThread = threads.newThread();
        List<SimulatedThread> loops =
                Stream.generate(threads::newThread).limit(shards).toList();
        failures.clear();
        store = LogStore.open(
                disk,
                settings,
                owner,
                new StoreExecutors(loops, journalThread, segmentThread, readThread),
                () -> new UUID(random.nextLong(), random.nextLong()),
                failures::add);
        allShards().forEach(shard -> shard.listen(this));
        allShards().forEach(shard -> shard.tick(nowMillis, wallClockMillis()));
        return this;
    }

    void restartAfterPowerCut() throws IOException {
        disk.cutPower();
        start();
    }

    void restartCleanly() throws IOException {
        store.close();
        restartAfterPowerCut();
    }

    List<LogShard> allShards() {
        return IntStream.range(0, shards).mapToObj(store::shard).toList();
    }

    LogShard shard(PartitionId partition) {
        return store.shard(partition.shard(shards));
    }

    PartitionLog log(PartitionId partition) {
        return shard(partition).open(partition);
    }

    List<PartitionId> partitions() {
        return allShards().stream()
                .flatMap(shard -> shard.logs().stream())
                .map(PartitionLog::partition)
                .toList();
    }

    /** Ends the loops' turn, and lets everything run that can. */
    void settle() {
        allShards().forEach(LogShard::flush);
        threads.runUntilIdle();
    }

    /** Appends each value as a batch of its own, and syncs. */
    void write(PartitionId partition, int epoch, String... values) {
        for (String value : values) {
            log(partition).appendAsLeader(TestBatches.of(value), epoch);
        }
        settle();
    }

    /** Appends and syncs distinct values of about a kilobyte, one by one. */
    List<String> fill(PartitionId partition, int count) {
        List<String> values = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            values.add(log(partition).endOffset() + "x".repeat(1000));
            write(partition, Math.max(0, log(partition).lastEpoch()), values.get(i));
        }
        return values;
    }

    void tick(long millis) {
        nowMillis += millis;
        allShards().forEach(shard -> shard.tick(nowMillis, wallClockMillis()));
    }

    long wallClockMillis() {
        return TestBatches.TIMESTAMP + nowMillis;
    }

    /** Lets time pass in small steps, with everything running that can. */
    void pass(long millis) {
        for (long left = millis; left > 0; left -= 250) {
            tick(250);
            settle();
        }
    }

    /** Lets that time go by at once, and then enough for all that it sets off. */
    void jump(long millis) {
        tick(millis);
        idle();
    }

    void commit(PartitionId partition) {
        log(partition).setHighWatermark(log(partition).endOffset());
    }

    /** Appends and syncs one batch of records written as "key=value", or "key=" for a tombstone. */
    void put(PartitionId partition, String... records) {
        PartitionLog log = log(partition);
        log.appendAsLeader(
                Entry.batch(Compression.NONE, -1, -1, wallClockMillis(), records), Math.max(0, log.lastEpoch()));
        settle();
    }

    /** Appends to the log what the other broker's has beyond it. */
    void follow(SimulatedStore leader, PartitionId partition) {
        while (log(partition).endOffset() < leader.log(partition).endOffset()) {
            Batches batches = leader.read(partition, log(partition).endOffset(), Long.MAX_VALUE, 5_000, true)
                    .value();
            batches.buffers().forEach(buffer -> log(partition).appendAsFollower(buffer, Integer.MAX_VALUE));
            batches.release();
            settle();
        }
    }

    /** All that a consumer gets. It begins again if retention overtakes it. */
    List<Entry> entries(PartitionId partition) {
        List<Entry> entries = new ArrayList<>();
        PartitionLog log = log(partition);
        long start = log.startOffset();
        for (long offset = start; offset < log.endOffset(); ) {
            Answer<Batches> answer = read(partition, offset, Long.MAX_VALUE, 1 << 20, true);
            if (log.startOffset() != start) {
                return entries(partition);
            }
            assertThat(answer.value().endOffset()).isGreaterThan(offset);
            entries.addAll(Entry.drain(answer.value(), offset));
            offset = answer.value().endOffset();
        }
        return entries;
    }

    /** Each as "offset:key=value". */
    List<String> records(PartitionId partition) {
        return entries(partition).stream().map(Entry::toString).toList();
    }

    long bytesOnDisk(PartitionId partition) {
        return files(partition, "").stream().mapToLong(disk::sizeBytes).sum();
    }

    /** Long enough without appends for everything to be checkpointed. */
    void idle() {
        for (int i = 0; i < 8; i++) {
            tick(300);
            settle();
        }
    }

    void truncate(PartitionId partition, long offset) {
        log(partition).truncateTo(offset, () -> events.add("cut"));
        settle();
    }

    void repair(PartitionId partition) {
        log(partition).repair(() -> events.add("repaired"));
        settle();
    }

    Answer<Batches> read(PartitionId partition, long from, long end, int maxBytes, boolean atLeastOne) {
        Answer<Batches> answer = new Answer<>();
        log(partition).read(from, end, maxBytes, atLeastOne, answer);
        return await(answer);
    }

    <T> Answer<T> await(Answer<T> answer) {
        while (!answer.arrived() && threads.runOne()) {
            assertThat(failures).isEmpty();
        }
        return answer;
    }

    List<String> values(PartitionId partition) {
        List<String> values = new ArrayList<>();
        while (values.size() < log(partition).endOffset()) {
            Batches batches = read(partition, values.size(), Long.MAX_VALUE, 1 << 20, true)
                    .value();
            assertThat(batches.endOffset()).isGreaterThan(values.size());
            values.addAll(drain(batches));
        }
        return values;
    }

    static List<String> drain(Batches batches) {
        List<String> values = batches.buffers().stream()
                .flatMap(buffer -> TestBatches.values(buffer).stream())
                .toList();
        assertThat(batches.buffers().stream().mapToInt(ByteBuffer::remaining).sum())
                .isEqualTo(batches.sizeBytes());
        batches.release();
        return values;
    }

    List<Path> files(Path directory, String suffix) {
        return disk.list(directory).stream()
                .filter(name -> name.endsWith(suffix))
                .map(directory::resolve)
                .toList();
    }

    List<Path> files(PartitionId partition, String suffix) {
        return files(DATA.resolve(partition.toString()), suffix);
    }

    Path journalFile() {
        return files(settings.journalDir(), ".journal").get(0);
    }

    @Override
    public void synced(PartitionLog log) {
        events.add("synced " + log.syncedOffset());
    }

    @Override
    public void startMoved(PartitionLog log) {
        events.add("start " + log.startOffset());
    }

    @Override
    public void damaged(PartitionLog log) {
        events.add("damaged");
    }

    @Override
    public void flawed(PartitionLog log) {
        events.add("flawed");
    }

    @Override
    public void roomFreed() {
        events.add("room");
    }
}
