package io.highwater.broker.replication;

import io.highwater.metadata.Partition;
import io.highwater.storage.DiskSpace;
import org.jspecify.annotations.Nullable;

/** What a leader knows about one replica, itself included, within one leader epoch. */
final class Progress {
    static final long UNKNOWN = -1;

    enum Standing {
        OUTSIDE,
        /** Close behind: commits wait for it briefly, so that it reaches the high watermark even under steady load. */
        CLOSING_IN,
        /** Proposed for the ISR. The controller may already have agreed, so commits wait for it. */
        PROPOSED,
        IN_ISR
    }

    private final int brokerId;
    private final Probation probation = new Probation();
    private Standing standing = Standing.OUTSIDE;
    private long standingSinceMillis;
    private long brokerEpoch = UNKNOWN;
    private long position = UNKNOWN;
    private long startOffset = UNKNOWN;
    private long advancedMillis;
    private @Nullable Feed feed;
    private boolean hasReaders;
    private DiskSpace space = DiskSpace.AMPLE;

    // Lag is the age of a mark: the leader's log end at some moment, kept until the replica has synced that far.
    private boolean behind = true;
    private long markOffset;
    private long markMillis;
    private long lastRoundMillis = Long.MAX_VALUE;
    private long slowAloneMillis;

    Progress(int brokerId, long leaderEndOffset, long nowMillis) {
        this.brokerId = brokerId;
        advancedMillis = nowMillis;
        mark(leaderEndOffset, nowMillis);
    }

    int brokerId() {
        return brokerId;
    }

    /** The broker epoch under which it reported its position. */
    long brokerEpoch() {
        return brokerEpoch;
    }

    /** The end of what it has synced, or {@link #UNKNOWN}. */
    long position() {
        return position;
    }

    /** Where its log durably starts, or {@link #UNKNOWN}. */
    long startOffset() {
        return startOffset;
    }

    void startsAt(long offset) {
        startOffset = Math.max(startOffset, offset);
    }

    /** For how long it has neither come closer, nor started anew, nor changed its standing. */
    long stuckMillis(long nowMillis) {
        return nowMillis - Math.max(advancedMillis, standingSinceMillis);
    }

    /** Whether the controller may elect it, as the process with that broker epoch. */
    boolean electable(Partition partition, long itsBrokerEpoch) {
        return inIsr()
                || partition.elr().contains(brokerId)
                || (standing == Standing.PROPOSED && itsBrokerEpoch == brokerEpoch);
    }

    /** How full a follower's disk was when it last said. */
    DiskSpace space() {
        return space;
    }

    void setSpace(DiskSpace reported) {
        space = reported;
    }

    Probation probation() {
        return probation;
    }

    @Nullable
    Feed feed() {
        return feed;
    }

    /** Whether a consumer was sent to it. Every new leader is asked again, so this leadership knows of them all. */
    boolean hasReaders() {
        return hasReaders;
    }

    void expectReaders() {
        hasReaders = true;
    }

    Standing standing() {
        return standing;
    }

    long standingSinceMillis() {
        return standingSinceMillis;
    }

    boolean inIsr() {
        return standing == Standing.IN_ISR;
    }

    boolean bindsCommits() {
        return standing != Standing.OUTSIDE;
    }

    void setStanding(Standing next, long nowMillis) {
        if (next != standing) {
            standing = next;
            standingSinceMillis = nowMillis;
            slowAloneMillis = 0;
            if (next == Standing.IN_ISR) {
                // It starts afresh: the time that it spent catching up is no reason to put it out again.
                markMillis = nowMillis;
            }
        }
    }

    void subscribed(Feed next, long followerBrokerEpoch, long leaderEndOffset, long nowMillis) {
        feed = next;
        if (followerBrokerEpoch != brokerEpoch) {
            // Another process, perhaps with another disk: nothing known of the last one holds.
            brokerEpoch = followerBrokerEpoch;
            probation.forgive();
            forget(leaderEndOffset, nowMillis);
        }
    }

    /** What it reported of its log no longer holds. */
    void forget(long leaderEndOffset, long nowMillis) {
        position = UNKNOWN;
        startOffset = UNKNOWN;
        advancedMillis = nowMillis;
        lastRoundMillis = Long.MAX_VALUE;
        leaderAppended(leaderEndOffset, nowMillis);
    }

    void unsubscribed() {
        feed = null;
    }

    void leaderAppended(long leaderEndOffset, long nowMillis) {
        if (!behind) {
            mark(leaderEndOffset, nowMillis);
        }
    }

    void synced(long offset, long leaderEndOffset, long nowMillis) {
        if (offset > position) {
            position = offset;
            advancedMillis = nowMillis;
        }
        if (behind && position >= markOffset) {
            lastRoundMillis = nowMillis - markMillis;
            mark(leaderEndOffset, nowMillis);
            behind = position < leaderEndOffset;
        }
    }

    /** False only while it is level with the leader, which is never lagging, however long ago it last spoke. */
    boolean behind() {
        return behind;
    }

    /** Whether it lacks something that is uncommitted, so that somebody may be waiting for it. */
    boolean holdsUp(long highWatermark, long leaderEndOffset) {
        return behind && leaderEndOffset > highWatermark;
    }

    long lagMillis(long nowMillis) {
        return behind ? nowMillis - markMillis : 0;
    }

    /** Whether it is level, or has just shown that it gets level within the given time. */
    boolean keepsUp(long withinMillis, long nowMillis) {
        return !behind || Math.max(lastRoundMillis, lagMillis(nowMillis)) <= withinMillis;
    }

    /** Takes time off its lag that the leader spent reading for it. */
    void excuse(long millis, long nowMillis) {
        markMillis = Math.min(markMillis + millis, nowMillis);
    }

    /** Counts for how long, without a break, it has been the only replica that is late. */
    long countSlowAlone(boolean alone, long elapsedMillis) {
        slowAloneMillis = alone ? slowAloneMillis + elapsedMillis : 0;
        return slowAloneMillis;
    }

    private void mark(long leaderEndOffset, long nowMillis) {
        behind = true;
        markOffset = leaderEndOffset;
        markMillis = nowMillis;
    }
}
