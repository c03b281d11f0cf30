package io.highwater.storage;

/**
 * A store's figures at one moment.
 *
 * @param journalWrittenBytes since the store was opened
 * @param journalUsedBytes what no checkpoint has freed yet
 * @param memoryBytes the direct memory of the tails and of reads that have not been released
 * @param freeDiskBytes on the data disk or the journal disk, whichever has less
 * @param dataDiskBytes the size of the data disk
 * @param freeDataDiskBytes what is usable of it
 * @param writableBytes what clients may still write, which leaves out the reserve and all that is owed to the disk
 */
public record StoreStatistics(
        long journalWrittenBytes,
        long journalUsedBytes,
        long memoryBytes,
        long freeDiskBytes,
        long dataDiskBytes,
        long freeDataDiskBytes,
        long writableBytes,
        DiskSpace space,
        ScrubStatistics scrub) {}
