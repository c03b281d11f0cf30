package io.highwater.broker.groups;

import io.highwater.broker.coordinator.FieldReader;
import io.highwater.broker.coordinator.FieldWriter;

/**
 * A group's position in one partition.
 *
 * @param leaderEpoch that of the last record consumed, or -1
 * @param commitMillis the time of day of the commit
 * @param retentionMillis what an old client asked for in place of the broker's retention, or -1
 */
public record CommittedOffset(long offset, int leaderEpoch, String metadata, long commitMillis, long retentionMillis) {

    static CommittedOffset read(FieldReader in) {
        long offset = in.number();
        int leaderEpoch = in.integer();
        String metadata = in.text();
        return new CommittedOffset(offset, leaderEpoch, metadata.isEmpty() ? "" : metadata, in.number(), in.number());
    }

    FieldWriter fields() {
        return new FieldWriter()
                .number(offset)
                .number(leaderEpoch)
                .text(metadata)
                .number(commitMillis)
                .number(retentionMillis);
    }

    CommittedOffset renewedAt(long wallMillis) {
        return new CommittedOffset(offset, leaderEpoch, metadata, wallMillis, retentionMillis);
    }

    /** @param unusedSinceMillis when the group stopped reading the partition, if that is known */
    boolean expired(long wallMillis, long unusedSinceMillis, long defaultRetentionMillis) {
        return retentionMillis >= 0
                ? wallMillis - commitMillis >= retentionMillis
                : wallMillis - Math.max(commitMillis, unusedSinceMillis) >= defaultRetentionMillis;
    }
}
