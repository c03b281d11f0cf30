package io.highwater.broker.fetch;

import io.highwater.broker.replication.PartitionLeader;
import io.highwater.broker.route.LeaderHint;
import io.highwater.metadata.ErrorCode;
import io.highwater.storage.EpochEnd;
import io.highwater.storage.PartitionLog;
import org.jspecify.annotations.Nullable;

/**
 * What a partition's leader makes of a consumer's position. Beside an error, the offsets are -1.
 *
 * @param diverging where the consumer's last epoch ended, if it has read past that
 */
public record PartitionStatus(
        long highWatermark,
        long logStartOffset,
        @Nullable EpochEnd diverging,
        @Nullable ErrorCode error,
        @Nullable LeaderHint hint) {

    static PartitionStatus failed(ErrorCode error, @Nullable LeaderHint hint) {
        return new PartitionStatus(-1, -1, null, error, hint);
    }

    static PartitionStatus of(PartitionLeader leader, Position position) {
        PartitionLog log = leader.log();
        if (position.offset() < log.startOffset()) {
            return failed(ErrorCode.OFFSET_OUT_OF_RANGE, null);
        }
        if (position.lastFetchedEpoch() >= 0) {
            EpochEnd end = leader.endOfEpoch(position.lastFetchedEpoch());
            if (end.epoch() < 0) {
                return failed(ErrorCode.OFFSET_OUT_OF_RANGE, null);
            }
            if (end.epoch() < position.lastFetchedEpoch() || end.endOffset() < position.offset()) {
                return new PartitionStatus(leader.highWatermark(), log.startOffset(), end, null, null);
            }
        }
        // An offset past the high watermark is valid: the previous leader may have known a higher one.
        if (position.offset() > log.endOffset()) {
            return failed(ErrorCode.OFFSET_OUT_OF_RANGE, null);
        }
        return new PartitionStatus(leader.highWatermark(), log.startOffset(), null, null, null);
    }

    /** Whether the consumer has to act on this, and so should hear of it without waiting. */
    boolean urgent() {
        return error != null || diverging != null;
    }

    boolean hasRecordsFrom(long offset) {
        return !urgent() && offset < highWatermark;
    }
}
