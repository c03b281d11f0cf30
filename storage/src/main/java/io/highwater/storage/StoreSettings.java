package io.highwater.storage;

import io.highwater.storage.disk.Disk;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where a store lives, and how much it may use. The sizes may change between restarts.
 *
 * @param journalDir may be the data directory, or lie on a disk of its own
 * @param journalBytes the size of the journal; a batch may take up to a third of it
 * @param tailBytes the memory for recent batches, over all shards
 * @param reserveBytes the free space that clients cannot fill; null for a share of the disk
 */
public record StoreSettings(
        Path dataDir,
        Path journalDir,
        long journalBytes,
        long tailBytes,
        StoreHeap heap,
        @Nullable Long reserveBytes,
        ScrubSettings scrub) {
    public static final long DEFAULT_JOURNAL_BYTES = 256L << 20;
    public static final long DEFAULT_TAIL_BYTES = 64L << 20;
    private static final long MIN_BYTES = 64 << 10;
    private static final long LEAST_DEFAULT_RESERVE_BYTES = 128L << 20;
    private static final long MOST_DEFAULT_RESERVE_BYTES = 1L << 30;
    private static final int DISK_PER_RESERVE = 20;

    public StoreSettings {
        dataDir = dataDir.toAbsolutePath().normalize();
        journalDir = journalDir.toAbsolutePath().normalize();
        if (journalBytes < MIN_BYTES || journalBytes % Disk.BLOCK_BYTES != 0) {
            throw new IllegalArgumentException("The journal size must be a multiple of 4 KiB and at least 64 KiB, not "
                    + journalBytes + " bytes.");
        }
        if (tailBytes < MIN_BYTES) {
            throw new IllegalArgumentException("The tail size must be at least 64 KiB, not " + tailBytes + " bytes.");
        }
    }

    /** The default sizes, with the journal in the data directory. */
    public static StoreSettings in(Path dataDir) {
        return new StoreSettings(
                dataDir,
                dataDir,
                DEFAULT_JOURNAL_BYTES,
                DEFAULT_TAIL_BYTES,
                StoreHeap.DEFAULT,
                null,
                ScrubSettings.DEFAULT);
    }

    public StoreSettings withJournalDir(Path directory) {
        return new StoreSettings(dataDir, directory, journalBytes, tailBytes, heap, reserveBytes, scrub);
    }

    public StoreSettings withSizes(long newJournalBytes, long newTailBytes) {
        return new StoreSettings(dataDir, journalDir, newJournalBytes, newTailBytes, heap, reserveBytes, scrub);
    }

    public StoreSettings withReserve(@Nullable Long bytes) {
        return new StoreSettings(dataDir, journalDir, journalBytes, tailBytes, heap, bytes, scrub);
    }

    public StoreSettings withHeap(StoreHeap newHeap) {
        return new StoreSettings(dataDir, journalDir, journalBytes, tailBytes, newHeap, reserveBytes, scrub);
    }

    public StoreSettings withScrub(ScrubSettings newScrub) {
        return new StoreSettings(dataDir, journalDir, journalBytes, tailBytes, heap, reserveBytes, newScrub);
    }

    long reserveOn(long diskBytes) {
        long share = Math.min(diskBytes / DISK_PER_RESERVE, MOST_DEFAULT_RESERVE_BYTES);
        return reserveBytes != null ? reserveBytes : Math.max(share, LEAST_DEFAULT_RESERVE_BYTES);
    }
}
