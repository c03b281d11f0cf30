package io.highwater.storage;

import io.highwater.metadata.PartitionId;
import io.highwater.metadata.refusal.ErrorCode;
import io.highwater.metadata.refusal.Refusal;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A log as its event loop sees it: ahead of the journal, and far ahead of the segment files. */
final class ShardLog implements PartitionLog {
    final StoredLog stored;
    final RecentBatches recent = new RecentBatches();
    final LogHealth health;

    private final Shard shard;
    private long startOffset;

    /** The highest start that was asked for. */
    private long wantedStartOffset;

    private long endOffset;
    private long syncedOffset;
    private long highWatermark;
    private EpochHistory epochs = EpochHistory.EMPTY;
    private Producers producers = new Producers();
    private TransactionIndex transactions = new TransactionIndex();
    private int countedProducers;
    private boolean empty;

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
        health = new LogHealth(shard, this);
        takeOver(LogSummary.of(stored.state));
    }

    private void takeOver(LogSummary summary) {
        startOffset = summary.startOffset();
        wantedStartOffset = startOffset;
        endOffset = summary.endOffset();
        syncedOffset = endOffset;
        highWatermark = Math.min(Math.max(highWatermark, summary.highWatermark()), endOffset);
        epochs = summary.epochs();
        producers = summary.producers();
        countProducers(producers.count());
        transactions = summary.transactions();
        empty = summary.empty();
        health.takeOver(summary);
        recent.clear(summary.maxTimestamp());
    }

    @Override
    public PartitionId partition() {
        return stored.partition();
    }

    @Override
    public void configure(LogSettings settings) {
        follow(new LogPolicy(settings, stored.policy.appliesRetention(), stored.policy.keepTombstonesFrom()));
    }

    @Override
    public void applyRetention(boolean on) {
        follow(new LogPolicy(stored.policy.settings(), on, stored.policy.keepTombstonesFrom()));
    }

    @Override
    public void keepTombstonesFrom(long offset) {
        follow(new LogPolicy(stored.policy.settings(), stored.policy.appliesRetention(), offset));
    }

    private void follow(LogPolicy policy) {
        if (!policy.equals(stored.policy)) {
            stored.policy = policy;
            if (onDisk) {
                shard.shared.upkeep().reconsider(stored);
            }
        }
    }

    @Override
    public long tombstoneHorizon() {
        return stored.extent().tombstoneHorizon();
    }

    @Override
    public long sizeBytes() {
        Extent files = stored.extent();
        return files.sizeBytes() + recentBytesFrom(files.active().endOffset());
    }

    @Override
    public long bytesFrom(long offset) {
        if (offset >= endOffset) {
            return 0;
        }
        Extent files = stored.extent();
        return files.bytesFrom(offset)
                + recentBytesFrom(Math.max(offset, files.active().endOffset()));
    }

    /** Right unless the segment rolls first. */
    private long nextFilePosition() {
        Segment active = stored.extent().active();
        return active.sizeBytes() + recentBytesFrom(active.endOffset());
    }

    private long recentBytesFrom(long offset) {
        long bytes = 0;
        for (Change.Append batch : recent.between(offset, endOffset)) {
            bytes += batch.sizeBytes();
        }
        return bytes;
    }

    @Override
    public void advanceStartTo(long offset) {
        long bounded = Math.min(offset, highWatermark);
        if (bounded > Math.max(startOffset, wantedStartOffset) && isSteady()) {
            wantedStartOffset = bounded;
            shard.submit(new Change.AdvanceStart(stored, bounded));
            shard.flush();
        }
    }

    /** During a cut there is nothing to do: its summary tells. */
    void noteStart(long offset) {
        if (offset > startOffset && isSteady()) {
            startOffset = offset;
            highWatermark = Math.max(highWatermark, offset);
            shard.announceStart(this);
        }
    }

    /** Whether it has taken no batch since it was made or reset. */
    boolean isEmpty() {
        return empty;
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
    public long lastStableOffset() {
        return Math.max(startOffset, transactions.stableOffset(highWatermark));
    }

    @Override
    public boolean hasOpenTransaction() {
        return transactions.anyOpen();
    }

    @Override
    public void setHighWatermark(long offset) {
        long bounded = Math.max(startOffset, Math.min(offset, endOffset));
        if (bounded != highWatermark && !watermarkMoved) {
            watermarkMoved = true;
            shard.watermarkMoved(this);
        }
        highWatermark = bounded;
    }

    void submitHighWatermark() {
        if (watermarkMoved && !deleted) {
            shard.submit(new Change.HighWatermark(stored, highWatermark));
            health.discardReplacedBelow(highWatermark);
        }
        watermarkMoved = false;
    }

    @Override
    public @Nullable ProducerStatus producer(long id) {
        return producers.status(id);
    }

    @Override
    public List<ProducerStatus> producers() {
        return producers.statuses();
    }

    @Override
    public boolean knowsLastMarkerOf(long producerId) {
        return producers.knowsLastMarkerOf(producerId);
    }

    @Override
    public void requireRoomForProducer(long id) {
        if (id >= 0 && shard.shared.producers().scarce() && !producers.knows(id)) {
            shard.shared.producers().requireRoomIn(this, producers.count());
        }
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
        AppendChecks.checkBatch(this, batch.limit(), shard.shared.journal().maxBatchBytes(), leaderEpoch, lastEpoch());
        long baseOffset = endOffset;
        append(batch, 0, baseOffset, leaderEpoch);
        return new Appended(baseOffset, endOffset, BatchFormat.logAppendTime(batch, 0));
    }

    @Override
    public void appendAsFollower(ByteBuffer batches, int leaderEpoch) {
        requireSteady();
        AppendChecks.checkFollowing(
                this, batches, leaderEpoch, shard.shared.journal().maxBatchBytes());
        for (int at = batches.position(); at < batches.limit(); at += BatchFormat.sizeBytes(batches, at)) {
            long baseOffset = BatchFormat.baseOffset(batches, at);
            int epoch = BatchFormat.leaderEpoch(batches, at);
            if (baseOffset < endOffset && EmptyBatches.isFiller(batches, at)) {
                append(EmptyBatches.filler(endOffset, BatchFormat.endOffset(batches, at), epoch), 0, endOffset, epoch);
            } else {
                append(batches, at, baseOffset, epoch);
            }
        }
    }

    private void append(ByteBuffer source, int at, long baseOffset, int leaderEpoch) {
        Change.Append batch = shard.append(stored, source, at, baseOffset, leaderEpoch, this::nextFilePosition);
        recent.add(batch, transactions.apply(batch.chunk().bytes(), batch.position(), highWatermark));
        epochs = epochs.withBatch(leaderEpoch, baseOffset);
        producers.apply(
                batch.chunk().bytes(), batch.position(), shard.shared.status().uptimeMillis());
        countProducers(producers.count());
        endOffset = batch.endOffset();
        empty = false;
        onDisk = true;
    }

    void forgetProducersQuietSince(long uptimeMillis) {
        List<Long> ids = isSteady() && countedProducers > 0 ? producers.forgetQuietSince(uptimeMillis) : List.of();
        if (!ids.isEmpty()) {
            countProducers(producers.count());
            shard.submit(new Change.ForgetProducers(stored, ids));
        }
    }

    private void countProducers(int count) {
        if (count != countedProducers && !deleted) {
            shard.shared.producers().change(count - countedProducers);
            countedProducers = count;
        }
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
        cut(finish -> new Change.Cut(stored, offset, false, finish), false, done);
    }

    @Override
    public void repair(Runnable done) {
        cut(finish -> new Change.Cut(stored, endOffset, true, finish), true, done);
    }

    @Override
    public void resetTo(long offset, int epochBefore, long tombstoneHorizon, Runnable done) {
        if (offset < 0) {
            throw new IllegalArgumentException("The log of " + partition() + " cannot start at offset " + offset);
        }
        onDisk = true;
        cut(finish -> new Change.Reset(stored, offset, epochBefore, tombstoneHorizon, finish), false, done);
    }

    private void cut(Function<Consumer<LogSummary>, Change.Barrier> change, boolean repair, Runnable done) {
        requireSteady();
        // A watermark that reached the journal after the cut would be taken for one of the batches that follow it.
        submitHighWatermark();
        cutting = true;
        generation++;
        shard.submit(change.apply(summary -> shard.post(() -> finishCut(summary, repair, done))));
        shard.flush();
    }

    private void finishCut(LogSummary summary, boolean repair, Runnable done) {
        if (deleted) {
            return;
        }
        boolean newDamage = summary.damaged() && (repair || !damaged());
        takeOver(summary);
        cutting = false;
        done.run();
        if (newDamage && isSteady()) {
            shard.announceDamage(this);
        }
    }

    void delete() {
        countProducers(0);
        deleted = true;
        generation++;
        recent.clear(BatchFormat.NO_TIMESTAMP);
        if (onDisk) {
            shard.submit(new Change.Delete(stored));
        }
    }

    @Override
    public boolean damaged() {
        return health.damaged();
    }

    @Override
    public boolean flawed() {
        return health.flawed();
    }

    @Override
    public boolean giveUpFlawed() {
        return health.giveUpFlawed();
    }

    @Override
    public boolean hasSpaceToRepair() {
        return health.hasSpaceToRepair();
    }

    @Override
    public void discardSetAside() {
        health.discardSetAside();
    }

    @Override
    public void discardReplaced() {
        health.noteReplaced();
    }

    @Override
    public void read(long fromOffset, long end, int maxBytes, boolean atLeastOne, Outcome<Batches> outcome) {
        new LogQuery(shard, this).read(fromOffset, Math.min(end, endOffset), maxBytes, atLeastOne, false, outcome);
    }

    @Override
    public void readCommitted(long fromOffset, long end, int maxBytes, boolean atLeastOne, Outcome<Batches> outcome) {
        new LogQuery(shard, this)
                .read(fromOffset, Math.min(end, lastStableOffset()), maxBytes, atLeastOne, true, outcome);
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
