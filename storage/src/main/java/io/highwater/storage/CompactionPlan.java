package io.highwater.storage;

import java.util.List;
import java.util.Set;

/**
 * All that one pass of compaction knows of its log, taken on the segment writer's thread.
 *
 * @param cuts the log's count of cuts, deletions and passes called off when the pass began
 * @param segments the first ones of the log, at least one
 * @param dirtyOffset the records from here on have not yet removed those that they supersede
 * @param rememberedBatches the base offsets of the batches that producers may still send again
 */
record CompactionPlan(
        StoredLog log,
        int cuts,
        long number,
        CompactionRules rules,
        List<Segment> segments,
        Extent extent,
        long dirtyOffset,
        long tombstonesExpireBelow,
        Set<Long> rememberedBatches) {

    static CompactionPlan of(StoredLog log, CompactionRules rules, List<Segment> segments) {
        LogState state = log.state;
        return new CompactionPlan(
                log,
                log.cuts(),
                state.compaction.pass + 1,
                rules,
                segments,
                log.extent(),
                Math.max(state.compaction.compactedOffset, state.firstBaseOffset()),
                rules.tombstonesExpireBelow(state),
                state.producers.rememberedBaseOffsets());
    }

    long endOffset() {
        return segments.get(segments.size() - 1).endOffset();
    }

    /** Whether the pass might now remove records that the topic is meant to keep. */
    boolean settingsChanged() {
        return !log.policy.settings().compaction().equals(rules.settings().compaction());
    }

    /** False for good once the log has been cut or deleted, or the pass called off. */
    boolean isCurrent() {
        return log.cuts() == cuts;
    }
}
