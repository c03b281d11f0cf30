package io.highwater.storage;

import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;

/** How far a log is compacted. It is part of the {@link LogState}. */
final class CompactionState {
    static final long NO_SWAP = -1;

    /** Every record below this offset has removed those that it supersedes. */
    long compactedOffset;

    /** See {@link PartitionLog#tombstoneHorizon}. */
    long tombstoneHorizon;

    /** A batch here could not be rewritten, so a later tombstone may be all that hides one of its records. */
    long unfilteredOffset = Long.MAX_VALUE;

    /** The number of the last pass that replaced a segment. Drafts carry it, so none is taken for that of another pass. */
    long pass;

    /** The base offset of a segment whose bytes may still be in that pass's draft. */
    long swapPending = NO_SWAP;

    void raiseTombstoneHorizon(long offset) {
        tombstoneHorizon = Math.max(tombstoneHorizon, offset);
    }

    void writeTo(DataOutputStream out) throws IOException {
        out.writeLong(compactedOffset);
        out.writeLong(tombstoneHorizon);
        out.writeLong(unfilteredOffset);
        out.writeLong(pass);
        out.writeLong(swapPending);
    }

    void readFrom(ByteBuffer in) {
        compactedOffset = in.getLong();
        tombstoneHorizon = in.getLong();
        unfilteredOffset = in.getLong();
        pass = in.getLong();
        swapPending = in.getLong();
    }
}
