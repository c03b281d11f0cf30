package io.highwater.storage;

/** How close a store is to filling its disk, from best to worst. */
public enum DiskSpace {
    AMPLE,
    /** Only the reserve is left. Clients' records are refused; copies, offsets and transaction markers are not. */
    LOW,
    /** Half of the reserve is gone. Nothing is appended, and the rest is kept for deleting and for starting. */
    FULL;

    /** A state is left only with some room to spare, so that a disk at the limit does not flap. */
    DiskSpace next(long headroomBytes, long reserveBytes) {
        if (headroomBytes < (this == FULL ? reserveBytes / 4 * 3 : reserveBytes / 2)) {
            return FULL;
        }
        return headroomBytes < (this == AMPLE ? reserveBytes : reserveBytes + reserveBytes / 8) ? LOW : AMPLE;
    }

    public boolean betterThan(DiskSpace other) {
        return compareTo(other) < 0;
    }
}
