package io.highwater.storage;

import io.highwater.storage.disk.Disk;
import java.nio.ByteBuffer;

/**
 * How the catalog relates to the journal.
 *
 * @param replayFrom the journal position before which everything is in synced segment files and in the catalog
 * @param syncedThrough a position that the journal is known to have reached
 * @param journalSpent whether the journal holds nothing that is needed, as after a clean stop
 */
record Checkpoint(
        long journalId,
        long journalBytes,
        long replayFrom,
        long syncedThrough,
        long uptimeMillis,
        boolean journalSpent) {
    static final int BYTES = 5 * Long.BYTES + 1;

    Checkpoint advanced(long newReplayFrom, long reached, long newUptimeMillis) {
        return new Checkpoint(
                journalId,
                journalBytes,
                newReplayFrom,
                Math.max(syncedThrough, reached),
                newUptimeMillis,
                journalSpent);
    }

    Checkpoint spent(long newUptimeMillis) {
        return new Checkpoint(journalId, journalBytes, replayFrom, syncedThrough, newUptimeMillis, true);
    }

    void writeTo(ByteBuffer out) {
        out.putLong(journalId).putLong(journalBytes).putLong(replayFrom).putLong(syncedThrough);
        out.putLong(uptimeMillis).put((byte) (journalSpent ? 1 : 0));
    }

    static Checkpoint readFrom(ByteBuffer in) {
        Checkpoint read =
                new Checkpoint(in.getLong(), in.getLong(), in.getLong(), in.getLong(), in.getLong(), in.get() != 0);
        Malformed.unless(
                Malformed.rising(1, read.journalBytes)
                        && Malformed.rising(read.replayFrom, read.syncedThrough, read.replayFrom + read.journalBytes)
                        && Malformed.rising(read.uptimeMillis)
                        && (read.journalBytes | read.replayFrom) % Disk.BLOCK_BYTES == 0,
                "a checkpoint");
        return read;
    }
}
