package io.highwater.storage;

import org.jspecify.annotations.Nullable;

/** What a log's event loop knows of its bad bytes: a flaw, damage, and the files that a repair has set aside. */
final class LogHealth {
    private final Shard shard;
    private final ShardLog log;
    private long damagedFrom = LogState.INTACT;
    private @Nullable Flaw flaw;
    private boolean hasSetAside;
    private boolean replacedSetAside;

    LogHealth(Shard shard, ShardLog log) {
        this.shard = shard;
        this.log = log;
    }

    void takeOver(LogSummary summary) {
        damagedFrom = summary.damagedFrom();
        hasSetAside = summary.hasSetAside();
        replacedSetAside = false;
    }

    boolean damaged() {
        return damagedFrom != LogState.INTACT;
    }

    boolean flawed() {
        return flaw != null && flaw.generation() == log.stored.extent().generation() && log.isSteady() && !damaged();
    }

    void noteFlaw(Flaw found) {
        flaw = found;
        if (flawed()) {
            shard.announceFlaw(log);
        }
    }

    boolean giveUpFlawed() {
        if (flaw == null || !flawed()) {
            return false;
        }
        damagedFrom = flaw.offset();
        submitAtOnce(new Change.Damage(log.stored, damagedFrom));
        return true;
    }

    boolean hasSpaceToRepair() {
        long offset = damaged() || flaw == null ? damagedFrom : flaw.offset();
        Segment segment = log.stored.extent().segmentHolding(offset);
        return offset >= segment.endOffset()
                || log.stored.fileBytes(segment) <= shard.shared.headroom().spareBytes();
    }

    /** A read met bad bytes. */
    void foundDamageFrom(long offset) {
        submitAtOnce(new Change.Damage(log.stored, offset));
        noteDamage(offset);
    }

    /** During a cut there is nothing to do: its summary tells. */
    void noteDamage(long offset) {
        if (!damaged() && log.isSteady()) {
            damagedFrom = offset;
            shard.announceDamage(log);
        }
    }

    void discardSetAside() {
        if (hasSetAside && log.isSteady()) {
            hasSetAside = false;
            submitAtOnce(new Change.DiscardSetAside(log.stored, Long.MAX_VALUE));
        }
    }

    /** What lies below the high watermark has been copied again. */
    void noteReplaced() {
        replacedSetAside = hasSetAside;
    }

    /** Called when the high watermark goes to the journal. */
    void discardReplacedBelow(long highWatermark) {
        if (replacedSetAside && log.isSteady()) {
            shard.submit(new Change.DiscardSetAside(log.stored, highWatermark));
        }
        replacedSetAside = false;
    }

    private void submitAtOnce(Change change) {
        shard.submit(change);
        shard.flush();
    }
}
