package io.highwater.storage;

import io.highwater.metadata.PartitionId;
import io.highwater.storage.disk.Blocks;
import java.nio.ByteBuffer;
import java.util.UUID;

/**
 * The journal is a ring of frames, one for each group commit. A frame starts on a block boundary, so that writing it
 * never touches an earlier one, and names its position, which counts on from lap to lap:
 *
 * <pre>
 * frame: header CRC (4), payload length (4), position (8), entries, payload CRC (4), zeros
 * entry: type (1), topic id (16), partition (4), number (8), and for an append the batch
 * </pre>
 *
 * Zeros before an entry are padding, which lets a large batch be written from where it lies in memory. The number is
 * an append's segment size limit, or a high watermark. Both CRCs are seeded with the journal's random id, so no record's
 * content can pass for a frame.
 */
final class JournalFormat {
    static final int HEADER_BYTES = 16;
    static final int LENGTH = 4;
    static final int POSITION = 8;
    static final int ENTRY_BYTES = 29;

    static final byte APPEND = 1;
    static final byte HIGH_WATERMARK = 2;
    static final byte DELETE = 3;

    private static final int PARTITION_INDEX = 17;

    private JournalFormat() {}

    /** What it adds to a payload of that size. */
    static int entryBytes(Change change, int payloadBytes) {
        if (change instanceof Change.Append append) {
            return paddingBytes(append, HEADER_BYTES + payloadBytes) + ENTRY_BYTES + append.sizeBytes();
        }
        return change instanceof Change.Journalled ? ENTRY_BYTES : 0;
    }

    /** @param position where in its frame the padding would begin, or any number of blocks from there */
    static int paddingBytes(Change.Append append, int position) {
        return Staging.isWorthLiningUp(append.sizeBytes(), append.chunk())
                ? Blocks.gap(position + ENTRY_BYTES, append.position())
                : 0;
    }

    /** Where the next entry begins. Zeros at the very end are no padding. */
    static int afterPadding(ByteBuffer payload, int position) {
        int at = position;
        while (at < payload.limit() - 1 && payload.get(at) == 0) {
            at++;
        }
        return at;
    }

    /** Whether a frame's payload is whole entries of known types, for partitions and offsets that can exist. */
    static boolean isWellFormed(ByteBuffer payload) {
        for (int at = 0; at < payload.limit(); ) {
            at = afterPadding(payload, at);
            byte type = payload.get(at);
            if (type < APPEND
                    || type > DELETE
                    || ENTRY_BYTES > payload.limit() - at
                    || payload.getInt(at + PARTITION_INDEX) < 0) {
                return false;
            }
            at += ENTRY_BYTES;
            if (type == APPEND) {
                if (!BatchFormat.isWhole(payload, at)
                        || !Malformed.rising(BatchFormat.baseOffset(payload, at), BatchFormat.endOffset(payload, at))) {
                    return false;
                }
                at += BatchFormat.sizeBytes(payload, at);
            }
        }
        return true;
    }

    static long frameBytes(long payloadBytes) {
        return Blocks.ceiling(HEADER_BYTES + payloadBytes + Integer.BYTES);
    }

    static int headerCrc(long journalId, ByteBuffer bytes, int at) {
        return Checksum.of(journalId, bytes, at + LENGTH, HEADER_BYTES - LENGTH);
    }

    static void putPartition(ByteBuffer out, PartitionId partition) {
        out.putLong(partition.topicId().getMostSignificantBits())
                .putLong(partition.topicId().getLeastSignificantBits())
                .putInt(partition.index());
    }

    static PartitionId getPartition(ByteBuffer in) {
        return new PartitionId(new UUID(in.getLong(), in.getLong()), in.getInt());
    }
}
