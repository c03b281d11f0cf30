package io.highwater.broker.route;

import io.highwater.broker.replication.PartitionLeader;
import io.highwater.metadata.refusal.Refusal;
import io.highwater.storage.Batches;
import io.highwater.storage.EpochEnd;
import io.highwater.storage.Outcome;
import io.highwater.storage.PartitionLog;
import io.highwater.storage.TimedOffset;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.stream.IntStream;

/** A led partition with one record to a batch, whose commits and reads the test controls. */
public final class FakePartition implements PartitionLeader {
    private final List<Integer> batchSizes = new ArrayList<>();
    private final Set<Runnable> watchers = new LinkedHashSet<>();
    private final Queue<Runnable> diskReads = new ArrayDeque<>();
    private long startOffset;
    private long highWatermark;
    private long epochStart;
    private boolean onDisk;
    private boolean lost;
    private int unreleased;
    private long bytesRead;

    public void append(int... sizes) {
        IntStream.of(sizes).forEach(batchSizes::add);
    }

    public void commit(int... sizes) {
        append(sizes);
        highWatermark = batchSizes.size();
        notifyWatchers();
    }

    /** As if this broker had just been elected, with the log that it has. */
    public void startEpoch() {
        epochStart = batchSizes.size();
    }

    public void moveToDisk() {
        onDisk = true;
    }

    public void finishDiskReads() {
        while (!diskReads.isEmpty()) {
            diskReads.remove().run();
        }
    }

    public int diskReadsUnderWay() {
        return diskReads.size();
    }

    /** Its reads find nothing, as when the records have been removed while the read waited. */
    public void loseRecords() {
        lost = true;
    }

    public int unreleased() {
        return unreleased;
    }

    public long bytesRead() {
        return bytesRead;
    }

    public int watcherCount() {
        return watchers.size();
    }

    void notifyWatchers() {
        List.copyOf(watchers).forEach(Runnable::run);
    }

    @Override
    public int leaderEpoch() {
        return 0;
    }

    @Override
    public long highWatermark() {
        return highWatermark;
    }

    @Override
    public Refusal lackOfSpace(boolean mayUseReserve) {
        return null;
    }

    @Override
    public boolean highWatermarkCurrent() {
        return highWatermark >= epochStart;
    }

    @Override
    public EpochEnd endOfEpoch(int epoch) {
        return new EpochEnd(0, batchSizes.size());
    }

    @Override
    public void deleteBefore(long offset, int timeoutMillis, Outcome<Long> outcome) {
        startOffset = offset;
        notifyWatchers();
        outcome.succeeded(offset);
    }

    @Override
    public void watch(Runnable watcher) {
        watchers.add(watcher);
    }

    @Override
    public void unwatch(Runnable watcher) {
        watchers.remove(watcher);
    }

    /** Only the part of a log that clients read through. A batch's timestamp is its offset. */
    @Override
    @SuppressWarnings("unchecked")
    public PartitionLog log() {
        return (PartitionLog) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {PartitionLog.class},
                (log, method, args) -> switch (method.getName()) {
                    case "startOffset" -> startOffset;
                    case "endOffset" -> (long) batchSizes.size();
                    case "lastStableOffset" -> highWatermark;
                    case "epochAt" -> 0;
                    case "read", "readCommitted" ->
                        read((long) args[0], (long) args[1], (int) args[2], (boolean) args[3], (Outcome<Batches>)
                                args[4]);
                    case "findByTimestamp" ->
                        find((long) args[0], (long) args[1], (Outcome<Optional<TimedOffset>>) args[2]);
                    default -> throw new UnsupportedOperationException(method.getName());
                });
    }

    private Void find(long timestamp, long end, Outcome<Optional<TimedOffset>> outcome) {
        outcome.succeeded(Optional.of(new TimedOffset(timestamp, timestamp, 0)).filter(found -> timestamp < end));
        return null;
    }

    private Void read(long from, long to, int maxBytes, boolean atLeastOne, Outcome<Batches> outcome) {
        int end = (int) from;
        int size = 0;
        while (!lost && end < to && (size + batchSizes.get(end) <= maxBytes || (atLeastOne && size == 0))) {
            size += batchSizes.get(end++);
        }
        bytesRead += size;
        unreleased++;
        Batches read = new Read(size, end, () -> unreleased--);
        diskReads.add(() -> outcome.succeeded(read));
        if (!onDisk) {
            finishDiskReads();
        }
        return null;
    }

    private record Read(int sizeBytes, long endOffset, Runnable onRelease) implements Batches {
        @Override
        public List<ByteBuffer> buffers() {
            return List.of(ByteBuffer.allocate(sizeBytes));
        }

        @Override
        public void release() {
            onRelease.run();
        }
    }
}
