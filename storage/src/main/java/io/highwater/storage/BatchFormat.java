package io.highwater.storage;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** The header of a Kafka record batch of message format 2. Each method takes the position at which the batch starts. */
final class BatchFormat {
    static final int LENGTH = 8;
    static final int LEADER_EPOCH = 12;
    static final int MAGIC = 16;
    static final int CRC = 17;
    static final int ATTRIBUTES = 21;
    static final int LAST_OFFSET_DELTA = 23;
    static final int BASE_TIMESTAMP = 27;
    static final int MAX_TIMESTAMP = 35;
    static final int PRODUCER_ID = 43;
    static final int PRODUCER_EPOCH = 51;
    static final int BASE_SEQUENCE = 53;
    static final int RECORD_COUNT = 57;
    static final int HEADER_BYTES = 61;

    /** The base offset and the length, which the length does not count. */
    static final int PREFIX_BYTES = 12;

    static final byte FORMAT = 2;
    static final int CODEC_BITS = 0x07;
    static final int LOG_APPEND_TIME_BIT = 0x08;
    static final int TRANSACTIONAL_BIT = 0x10;
    static final int CONTROL_BIT = 0x20;
    static final int DELETE_HORIZON_BIT = 0x40;
    static final long NO_TIMESTAMP = -1;

    /** More than any topic may allow, so a greater length on disk is damage and no reason to allocate. */
    static final int MAX_BYTES = 80 << 20;

    private BatchFormat() {}

    static long baseOffset(ByteBuffer bytes, int at) {
        return bytes.getLong(at);
    }

    static long endOffset(ByteBuffer bytes, int at) {
        return baseOffset(bytes, at) + bytes.getInt(at + LAST_OFFSET_DELTA) + 1;
    }

    static int sizeBytes(ByteBuffer bytes, int at) {
        return bytes.getInt(at + LENGTH) + PREFIX_BYTES;
    }

    static int leaderEpoch(ByteBuffer bytes, int at) {
        return bytes.getInt(at + LEADER_EPOCH);
    }

    static long maxTimestamp(ByteBuffer bytes, int at) {
        return bytes.getLong(at + MAX_TIMESTAMP);
    }

    static int recordCount(ByteBuffer bytes, int at) {
        return bytes.getInt(at + RECORD_COUNT);
    }

    /** When its tombstones expire, or {@link Now#NEVER} until compaction has set that. */
    static long deleteHorizon(ByteBuffer bytes, int at) {
        return hasAttribute(bytes, at, DELETE_HORIZON_BIT) ? bytes.getLong(at + BASE_TIMESTAMP) : Now.NEVER;
    }

    /** The time that a broker stamped on the batch, or {@link #NO_TIMESTAMP}. */
    static long logAppendTime(ByteBuffer bytes, int at) {
        return hasAttribute(bytes, at, LOG_APPEND_TIME_BIT) ? maxTimestamp(bytes, at) : NO_TIMESTAMP;
    }

    static boolean hasAttribute(ByteBuffer bytes, int at, int bits) {
        return (bytes.getShort(at + ATTRIBUTES) & bits) != 0;
    }

    static int computeCrc(ByteBuffer bytes, int at) {
        CRC32C crc = new CRC32C();
        crc.update(bytes.slice(at + ATTRIBUTES, sizeBytes(bytes, at) - ATTRIBUTES));
        return (int) crc.getValue();
    }

    /** Sets the length and the CRC of a batch that fills the buffer. */
    static ByteBuffer seal(ByteBuffer batch) {
        batch.putInt(LENGTH, batch.limit() - PREFIX_BYTES);
        return batch.putInt(CRC, computeCrc(batch, 0));
    }

    /** Whether a whole batch with a true CRC lies between the position and the buffer's limit. */
    static boolean isIntact(ByteBuffer bytes, int at) {
        return isWhole(bytes, at) && bytes.getInt(at + CRC) == computeCrc(bytes, at);
    }

    /** As {@link #isIntact}, without the CRC. */
    static boolean isWhole(ByteBuffer bytes, int at) {
        int available = bytes.limit() - at;
        return available >= HEADER_BYTES
                && sizeBytes(bytes, at) >= HEADER_BYTES
                && sizeBytes(bytes, at) <= available
                && bytes.get(at + MAGIC) == FORMAT
                && bytes.getInt(at + LAST_OFFSET_DELTA) >= 0;
    }
}
