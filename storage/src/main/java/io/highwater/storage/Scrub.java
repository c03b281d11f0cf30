package io.highwater.storage;

import io.highwater.metadata.PartitionId;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The actor that reads all logs' files now and then, in short steps among the reads, so that damage is found while other
 * copies are still good. What it finds is a <em>flaw</em>: the log works on until its replica chooses to give it up.
 * Nothing relies on what it writes, so its failure does not end the store.
 */
final class Scrub implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(Scrub.class);

    /** How long it waits after a start, and how often it stores its place and looks at known flaws again. */
    private static final long PAUSE_MILLIS = 60_000;

    /** The time for which an unused rate is saved up, which bridges the gaps between ticks. */
    private static final long CREDIT_MILLIS = 100;

    /** Opening a file costs as much as reading this, so thousands of small logs are spread out too. */
    private static final long LEAST_STEP_BYTES = 64 << 10;

    private final NavigableMap<PartitionId, StoredLog> logs = new ConcurrentSkipListMap<>(ScrubPlace.ORDER);
    private final Queue<PartitionId> rechecks = new ArrayDeque<>();
    private final SegmentCheck.Tools tools;
    private final Path dataDir;
    private final ScrubSettings settings;
    private final LogEvents events;
    private final StoreStatus status;
    private final Actor actor;
    private final ScrubPlace place;
    private final long pauseMillis;
    private volatile long dueMillis;
    private volatile ScrubStatistics statistics;
    private double paidUntilMillis;
    private long recheckMillis;
    private long saveMillis;
    private boolean unsaved;
    private long readBytes;
    private long flaws;
    private long rebuiltFiles;
    private @Nullable SegmentCheck check;
    private @Nullable StoredLog current;

    /** Where the current log ended when its turn came, so that a fast writer cannot keep the pass in it. */
    private long goalOffset;

    Scrub(SegmentCheck.Tools tools, StoreSettings store, LogEvents events, Executor executor, StoreStatus status) {
        this.tools = tools;
        this.events = events;
        this.status = status;
        dataDir = store.dataDir();
        settings = store.scrub();
        actor = new Actor(executor, status, this::step);
        place = readPlace(tools, dataDir);
        pauseMillis = Math.min(PAUSE_MILLIS, settings.intervalMillis());
        dueMillis = settings.bytesPerSecond() == 0 ? Now.NEVER : status.uptimeMillis() + pauseMillis;
        statistics =
                new ScrubStatistics(0, 0, 0, dueMillis == Now.NEVER ? 0 : place.flaws.size(), place.passEndedMillis);
    }

    private static ScrubPlace readPlace(SegmentCheck.Tools tools, Path dataDir) {
        try {
            return ScrubPlace.read(tools.disk(), dataDir);
        } catch (IOException e) {
            LOG.warn("The scrub of {} begins again, because it cannot read its place: {}", dataDir, e.toString());
            return new ScrubPlace();
        }
    }

    /** From any thread. */
    void add(StoredLog log) {
        logs.put(log.partition(), log);
    }

    /** From any thread, before the log's files go. */
    void remove(StoredLog log) {
        logs.remove(log.partition(), log);
    }

    /** From any thread. */
    ScrubStatistics statistics() {
        return statistics;
    }

    /** Called from the loops as time passes. */
    void tick() {
        if (status.uptimeMillis() >= dueMillis) {
            actor.wake();
        }
    }

    private synchronized boolean step() {
        Now now = status.now();
        if (now == null || now.uptimeMillis() < dueMillis || !status.running()) {
            return false;
        }
        // A tick during a slow read would only make a second thread wait here.
        dueMillis = Now.NEVER;
        long uptimeMillis = now.uptimeMillis();
        long costBytes = work(now);
        paidUntilMillis = Math.max(paidUntilMillis, (double) (uptimeMillis - CREDIT_MILLIS))
                + 1000.0 * (double) costBytes / (double) settings.bytesPerSecond();
        if (uptimeMillis >= saveMillis) {
            save();
            saveMillis = uptimeMillis + pauseMillis;
        }
        statistics = new ScrubStatistics(readBytes, flaws, rebuiltFiles, place.flaws.size(), place.passEndedMillis);
        boolean busy = place.passing || !rechecks.isEmpty();
        dueMillis = Math.max((long) paidUntilMillis, uptimeMillis + (busy ? 0 : pauseMillis));
        return dueMillis <= uptimeMillis;
    }

    /** Returns what it has cost, in bytes. */
    private long work(Now now) {
        // A clock that was set far back must not put the next pass off.
        long sinceMillis = Math.abs(now.wallClockMillis() - place.passBeganMillis);
        if (!place.passing && (place.passEndedMillis == 0 || sinceMillis >= settings.intervalMillis())) {
            place.beginPass(now.wallClockMillis());
        }
        if (rechecks.isEmpty() && now.uptimeMillis() >= recheckMillis) {
            rechecks.addAll(place.flaws.keySet());
        }
        PartitionId flawed = rechecks.poll();
        if (flawed != null) {
            recheckMillis = now.uptimeMillis() + pauseMillis;
            return recheck(flawed);
        }
        return place.passing ? advance(now) : 0;
    }

    private long advance(Now now) {
        unsaved = true;
        Map.Entry<PartitionId, StoredLog> next = logs.ceilingEntry(place.partition);
        if (next == null) {
            place.endPass(now.wallClockMillis());
            saveMillis = 0;
            LOG.info("The scrub has checked all logs in {}; {} have bad batches", dataDir, place.flaws.size());
            return 0;
        }
        StoredLog log = next.getValue();
        Extent files = log.extent();
        if (log != current) {
            current = log;
            check = null;
            goalOffset = files.active().endOffset();
            if (!log.partition().equals(place.partition)) {
                place.moveTo(log.partition());
            }
        }
        if (!holds(files, place.offset, goalOffset) || place.flaws.containsKey(log.partition())) {
            leaveLog();
            return 0;
        }
        return advanceIn(log, files);
    }

    private long advanceIn(StoredLog log, Extent files) {
        SegmentCheck going = check;
        check = null;
        try {
            if (going == null || going.extent().generation() != files.generation()) {
                going = new SegmentCheck(tools, log, files, place.offset);
            }
            long bytes = stepOf(going);
            if (log.isCurrent(files)) {
                place.offset = going.offset();
                check = going.finished() ? null : going;
            }
            return bytes;
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            if (judge(log, files, e)) {
                leaveLog();
            }
            return LEAST_STEP_BYTES;
        }
    }

    private void leaveLog() {
        current = null;
        check = null;
        place.moveTo(new PartitionId(place.partition.topicId(), place.partition.index() + 1));
    }

    /** Whether the files have a batch from the first offset on that begins before the second. */
    private static boolean holds(Extent files, long fromOffset, long endOffset) {
        Segment segment = files.segmentHolding(fromOffset);
        return Math.max(fromOffset, segment.baseOffset()) < Math.min(endOffset, segment.endOffset());
    }

    /** A flaw ends by a repair, and also by retention or a truncation. While it lasts, its replica is asked again. */
    private long recheck(PartitionId partition) {
        long offset = place.flaws.getOrDefault(partition, Long.MAX_VALUE);
        StoredLog log = logs.get(partition);
        long bytes = 0;
        if (log != null) {
            Extent files = log.extent();
            try {
                if (holds(files, offset, Long.MAX_VALUE)) {
                    SegmentCheck again = new SegmentCheck(tools, log, files, offset);
                    while (again.offset() <= offset && !again.finished()) {
                        bytes += stepOf(again);
                    }
                }
            } catch (IOException | RuntimeException | OutOfMemoryError e) {
                judge(log, files, e);
                return bytes + LEAST_STEP_BYTES;
            }
        }
        LOG.info("The log of {} no longer has the bad batch at offset {}", partition, offset);
        place.flaws.remove(partition);
        saveSoon();
        return bytes;
    }

    private long stepOf(SegmentCheck going) throws IOException {
        int known = going.rebuilt.size();
        long bytes = going.step();
        readBytes += bytes;
        rebuiltFiles += going.rebuilt.size() - known;
        going.rebuilt.stream().skip(known).forEach(file -> LOG.warn("The scrub has rebuilt {}", file));
        return Math.max(bytes, LEAST_STEP_BYTES);
    }

    /** Returns false if the failure says nothing about the log, and the same place is to be read again. */
    private boolean judge(StoredLog log, Extent files, Throwable failure) {
        if (failure instanceof ChunkPool.Exhausted || !log.isCurrent(files)) {
            return false;
        }
        if (failure instanceof DamagedBytes damage) {
            if (place.flaws.put(log.partition(), damage.offset()) == null) {
                LOG.error("The scrub has found that {}", damage.getMessage());
                flaws++;
                recheckMillis = status.uptimeMillis() + pauseMillis;
                saveSoon();
            }
            events.reportFlaw(log, new Flaw(damage.offset(), files.generation()));
        } else {
            LOG.warn("The scrub cannot check the log of {} this time", log.partition(), failure);
        }
        return true;
    }

    private void saveSoon() {
        unsaved = true;
        saveMillis = 0;
    }

    private void save() {
        if (unsaved && !status.failed() && tools.headroom().space() != DiskSpace.FULL) {
            unsaved = false;
            try {
                place.write(tools.disk(), dataDir);
            } catch (IOException e) {
                LOG.warn("The scrub of {} cannot store its place: {}", dataDir, e.toString());
            }
        }
    }

    /** Waits for a step that is under way. */
    @Override
    public synchronized void close() {
        save();
    }
}
