package io.highwater.storage;

import java.io.IOException;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The segment writer's part in compaction: it gives the {@link Cleaner} one log after another, and swaps in the segments
 * that come back. A swap happens when the catalog records it; the files follow.
 */
final class Compactions {
    private static final Logger LOG = LoggerFactory.getLogger(Compactions.class);
    private static final long RETRY_MILLIS = 60_000;

    private final StoredLogs logs;
    private final Cleaner cleaner;
    private final StoreStatus status;

    /** A log that needs another pass goes to the back, so a large one holds up the others for one pass at a time. */
    private final Set<StoredLog> waiting = new LinkedHashSet<>();

    private @Nullable CompactionPlan running;

    Compactions(StoredLogs logs, Cleaner cleaner, StoreStatus status) {
        this.logs = logs;
        this.cleaner = cleaner;
        this.status = status;
    }

    boolean hasReports() {
        return cleaner.hasReports();
    }

    boolean isCompacting(StoredLog log) {
        return running != null && running.log() == log;
    }

    /** Queues the log if it is due, and otherwise returns how long that may take. */
    long consider(StoredLog log, Now now) {
        CompactionRules rules = rulesOf(log);
        if (rules == null || isCompacting(log)) {
            return Now.NEVER;
        }
        long waitMillis = Math.max(
                now.untilUptime(log.compactionRetryUptimeMillis, 0),
                rules.judge(log.state, log.compactionGoalOffset, now).waitMillis());
        if (waitMillis > 0) {
            return waitMillis;
        }
        waiting.add(log);
        return Now.NEVER;
    }

    private static @Nullable CompactionRules rulesOf(StoredLog log) {
        LogPolicy policy = log.policy;
        return policy.settings()
                .compaction()
                .map(compaction -> new CompactionRules(policy.settings(), compaction, policy.keepTombstonesFrom()))
                .orElse(null);
    }

    void startNext(Now now) {
        for (Iterator<StoredLog> next = waiting.iterator(); running == null && next.hasNext(); ) {
            StoredLog log = next.next();
            next.remove();
            CompactionRules rules = rulesOf(log);
            if (rules != null && !log.deleted && !log.state.damaged()) {
                CompactionRules.Verdict verdict = rules.judge(log.state, log.compactionGoalOffset, now);
                if (verdict.waitMillis() > 0) {
                    logs.reviews.soon(log);
                } else {
                    CompactionPlan plan = CompactionPlan.of(log, rules, verdict.segments());
                    if (log.state.compaction.compactedOffset >= log.compactionGoalOffset) {
                        log.compactionGoalOffset = plan.endOffset();
                    }
                    running = plan;
                    cleaner.start(plan);
                }
            }
        }
    }

    /** One at a time, since each costs syncs. Returns whether there are more. */
    boolean takeReport(LogEvents events) throws IOException {
        if (running != null && running.settingsChanged()) {
            running.log().outdatePass();
        }
        Cleaner.Report report = cleaner.nextReport();
        if (report instanceof Cleaner.Cleaned cleaned) {
            swap(cleaned, events);
        } else if (report instanceof Cleaner.Ended ended) {
            running = null;
            logs.reviews.soon(ended.plan().log());
            if (ended.failure() != null && ended.plan().isCurrent()) {
                failed(ended.plan().log(), ended.failure(), events);
            }
        }
        return cleaner.hasReports();
    }

    private void swap(Cleaner.Cleaned cleaned, LogEvents events) throws IOException {
        CompactionPlan plan = cleaned.plan();
        StoredLog log = plan.log();
        Segment segment = cleaned.segment();
        if (plan.isCurrent()) {
            logs.appender.writeUnwritten(log);
        }
        // Both last for the rest of the pass, so no later segment of it is swapped in without this one.
        if (!plan.isCurrent() || log.state.damaged()) {
            logs.sweeper.discard(log.files.draft(segment.baseOffset(), plan.number()));
            return;
        }
        log.state.replaceSegments(segment);
        CompactionState state = log.state.compaction;
        state.compactedOffset = Math.max(state.compactedOffset, cleaned.compactedOffset());
        state.raiseTombstoneHorizon(cleaned.tombstoneHorizon());
        state.unfilteredOffset = Math.min(state.unfilteredOffset, cleaned.unfilteredOffset());
        state.pass = plan.number();
        state.swapPending = segment.baseOffset();
        log.directoryUnsynced = true;
        logs.checkpoint(List.of(log));
        // A reader asks under the monitor whether its extent was replaced, so none trusts what it saw in between.
        synchronized (log) {
            logs.sweeper.putDraftInPlace(log);
            logs.writeIndex(cleaned.index());
            log.publishInPlaceOfOldFiles();
        }
        events.reportCompacted(log, segment.endOffset());
        logs.sweeper.sweep(log);
        logs.markDirty(log);
    }

    private void failed(StoredLog log, Throwable failure, LogEvents events) throws IOException {
        if (failure instanceof DamagedBytes damage) {
            LOG.error("Cannot compact the log of {}", log.partition(), damage);
            log.state.markDamagedFrom(damage.offset());
            logs.checkpoint(List.of(log));
            events.reportDamage(log);
        } else {
            if (failure instanceof SegmentDraft.NoRoom) {
                LOG.warn("The compaction of {} waits for a minute. {}", log.partition(), failure.getMessage());
            } else {
                LOG.error("Cannot compact the log of {}; trying again in a minute", log.partition(), failure);
            }
            log.compactionRetryUptimeMillis = status.uptimeMillis() + RETRY_MILLIS;
        }
    }
}
