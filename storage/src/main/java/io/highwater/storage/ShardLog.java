package io.highwater.storage;

import io.highwater.metadata.ErrorCode;
import io.highwater.metadata.PartitionId;
import io.highwater.metadata.Refusal;
import java.nio.ByteBuffer;
import java.util.Optional;

/** A log as its event loop sees it: ahead of the journal, and far ahead of the segment files. */
final class ShardLog implements PartitionLog {
    private static final long DEFAULT_SEGMENT_BYTES = 1L << 30;

    final StoredLog stored;
    final RecentBatches recent = new RecentBatches();

    private final Shard shard;
    private long segmentBytes = DEFAULT_SEGMENT_BYTES;
    private long startOffset;
    private long endOffset;
    private long syncedOffset;
    private long highWatermark;
    private EpochHistory epochs = EpochHistory.EMPTY;
    private Producers producers = new Producers();
    private boolean damaged;
    private boolean hasSetAside;

    /** Whether the disk has heard of this log. */
    private boolean onDisk;

    private boolean watermarkMoved;
    private boolean syncedNews;
    private boolean cutting;
    private boolean deleted;

    /** Counts cuts and the deletion, so that a read from disk can tell that one overtook it. */
    private int generation;

    ShardLog(Shard shard, StoredLog stored, boolean onDisk) {
        this.shard = shard;
        this.stored = stored;
        this.onDisk = onDisk;
        takeOver(LogSummary.of(stored.state));
    }

    private void takeOver(LogSummary summary) {
        startOffset = summary.startOffset();
        endOffset = summary.endOffset();
        syncedOffset = endOffset;
        highWatermark = Math.min(Math.max(highWatermark, summary.highWatermark()), endOffset);
        epochs = summary.epochs();
        producers = summary.producers();
        damaged = summary.damaged();
        hasSetAside = summary.hasSetAside();
        recent.clear();
    }

    @Override
    public PartitionId partition() {
        return stored.partition();
    }

    @Override
    public void setSegmentBytes(long newSegmentBytes) {
        segmentBytes = newSegmentBytes;
    }

    @Override
    public long startOffset() {
        return startOffset;
    }

    @Override
    public long endOffset() {
        return endOffset;
    }

    @Override
    public long syncedOffset() {
        return syncedOffset;
    }

    @Override
    public int lastEpoch() {
        return epochs.lastEpoch();
    }

    @Override
    public EpochEnd endOfEpoch(int epoch) {
        return epochs.endOf(epoch, startOffset, endOffset);
    }

    @Override
    public int epochAt(long offset) {
        return offset < endOffset ? epochs.epochAt(offset) : NO_EPOCH;
    }

    @Override
    public long highWatermark() {
        return highWatermark;
    }

    @Override
    public void setHighWatermark(long offset) {
        long bounded = Math.min(offset, endOffset);
        if (bounded != highWatermark && !watermarkMoved) {
            watermarkMoved = true;
            shard.watermarkMoved(this);
        }
        highWatermark = bounded;
    }

    void submitHighWatermark() {
        if (watermarkMoved && !deleted) {
            shard.submit(new Change.HighWatermark(stored, highWatermark));
        }
        watermarkMoved = false;
    }

    @Override
    public Appended appendAsLeader(ProducedBatch produced, int leaderEpoch) {
        requireSteady();
        ByteBuffer batch = produced.bytes().position() == 0
                ? produced.bytes()
                : produced.bytes().slice();
        Appended first = producers.check(batch);
        if (first != null) {
            return first;
        }
        checkAppendable(batch.limit(), leaderEpoch, lastEpoch());
        long baseOffset = endOffset;
        append(batch, 0, leaderEpoch);
        return new Appended(baseOffset, endOffset, BatchFormat.logAppendTime(batch, 0));
    }

    @Override
    public void appendAsFollower(ByteBuffer batches, int leaderEpoch) {
        requireSteady();
        long expected = endOffset;
        int epoch = lastEpoch();
        for (int at = batches.position(); at < batches.limit(); at += BatchFormat.sizeBytes(batches, at)) {
            if (!BatchFormat.isIntact(batches, at)) {
                throw refusal(ErrorCode.CORRUPT_MESSAGE, "was sent a corrupt batch for offset " + expected);
            }
            if (BatchFormat.baseOffset(batches, at) != expected) {
                long sent = BatchFormat.baseOffset(batches, at);
                throw refusal(ErrorCode.OFFSET_OUT_OF_RANGE, "was sent offset " + sent + " in place of " + expected);
            }
            int sentEpoch = BatchFormat.leaderEpoch(batches, at);
            if (sentEpoch > leaderEpoch) {
                throw refusal(
                        ErrorCode.UNKNOWN_LEADER_EPOCH, "was sent epoch " + sentEpoch + " by leader " + leaderEpoch);
            }
            checkAppendable(BatchFormat.sizeBytes(batches, at), sentEpoch, epoch);
            epoch = sentEpoch;
            expected = BatchFormat.endOffset(batches, at);
        }
        for (int at = batches.position(); at < batches.limit(); at += BatchFormat.sizeBytes(batches, at)) {
            append(batches, at, BatchFormat.leaderEpoch(batches, at));
        }
    }

    private void checkAppendable(int sizeBytes, int epoch, int epochBefore) {
        if (epoch < Math.max(epochBefore, 0)) {
            throw refusal(ErrorCode.FENCED_LEADER_EPOCH, "cannot go from leader epoch " + epochBefore + " to " + epoch);
        }
        int maxBytes = shard.shared.journal().maxBatchBytes();
        if (sizeBytes > maxBytes) {
            throw refusal(
                    ErrorCode.MESSAGE_TOO_LARGE,
                    "cannot take a batch of " + sizeBytes + " bytes: the broker's journal size allows " + maxBytes);
        }
    }

    private void append(ByteBuffer source, int at, int leaderEpoch) {
        Change.Append batch = shard.append(stored, source, at, endOffset, leaderEpoch, segmentBytes);
        recent.add(batch);
        epochs = epochs.withBatch(leaderEpoch, endOffset);
        producers.apply(
                batch.chunk().bytes(), batch.position(), shard.shared.status().uptimeMillis());
        endOffset = batch.endOffset();
        onDisk = true;
    }

    /** Returns whether this is the first news since it was last taken. A sync that a cut has overtaken is none. */
    boolean noteSynced(long offset) {
        if (cutting) {
            return false;
        }
        syncedOffset = offset;
        boolean first = !syncedNews;
        syncedNews = true;
        return first;
    }

    boolean takeSyncedNews() {
        syncedNews = false;
        return isSteady();
    }

    @Override
    public void truncateTo(long offset, Runnable done) {
        cut(Math.max(offset, startOffset), false, done);
    }

    @Override
    public void repair(Runnable done) {
        cut(endOffset, true, done);
    }

    private void cut(long offset, boolean repair, Runnable done) {
        requireSteady();
        // A watermark that reached the journal after the cut would be taken for one of the batches that follow it.
        submitHighWatermark();
        cutting = true;
        generation++;
        shard.submit(
                new Change.Cut(stored, offset, repair, summary -> shard.post(() -> finishCut(summary, repair, done))));
        shard.flush();
    }

    private void finishCut(LogSummary summary, boolean repair, Runnable done) {
        if (deleted) {
            return;
        }
        boolean newDamage = summary.damaged() && (repair || !damaged);
        takeOver(summary);
        cutting = false;
        done.run();
        if (newDamage && isSteady()) {
            shard.announceDamage(this);
        }
    }

    void delete() {
        deleted = true;
        generation++;
        recent.clear();
        if (onDisk) {
            shard.submit(new Change.Delete(stored));
        }
    }

    @Override
    public boolean damaged() {
        return damaged;
    }

    /** A read met bad bytes. */
    void foundDamageFrom(long offset) {
        shard.submit(new Change.Damage(stored, offset));
        shard.flush();
        noteDamage();
    }

    /** During a cut there is nothing to do: its summary tells. */
    void noteDamage() {
        if (!damaged && isSteady()) {
            damaged = true;
            shard.announceDamage(this);
        }
    }

    @Override
    public void discardSetAside() {
        if (hasSetAside && isSteady()) {
            hasSetAside = false;
            shard.submit(new Change.DiscardSetAside(stored));
            shard.flush();
        }
    }

    @Override
    public void read(long fromOffset, long end, int maxBytes, boolean atLeastOne, Outcome<Batches> outcome) {
        new LogQuery(shard, this).read(fromOffset, Math.min(end, endOffset), maxBytes, atLeastOne, outcome);
    }

    @Override
    public void findByTimestamp(long timestamp, long end, Outcome<Optional<TimedOffset>> outcome) {
        new LogQuery(shard, this).findByTimestamp(timestamp, Math.min(end, endOffset), outcome);
    }

    @Override
    public void findMaxTimestamp(long end, Outcome<Optional<TimedOffset>> outcome) {
        new LogQuery(shard, this).findMaxTimestamp(Math.min(end, endOffset), outcome);
    }

    int generation() {
        return generation;
    }

    /** Neither deleted nor being cut. */
    boolean isSteady() {
        return !cutting && !deleted;
    }

    private void requireSteady() {
        if (!isSteady()) {
            throw new IllegalStateException("The log of " + partition() + (deleted ? " is deleted" : " is being cut"));
        }
    }

    Refusal refusal(ErrorCode code, String what) {
        return new Refusal(code, "The log of " + partition() + " " + what + ".");
    }
}
