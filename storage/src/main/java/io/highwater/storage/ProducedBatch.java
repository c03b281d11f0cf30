package io.highwater.storage;

import java.nio.ByteBuffer;

/**
 * A producer's batch that has passed validation, and has its timestamps settled. It is a view of the request's memory,
 * which must stay valid until the batch has been appended.
 */
public record ProducedBatch(ByteBuffer bytes) {

    public boolean transactional() {
        return BatchFormat.hasAttribute(bytes, bytes.position(), BatchFormat.TRANSACTIONAL_BIT);
    }

    public long producerId() {
        return bytes.getLong(bytes.position() + BatchFormat.PRODUCER_ID);
    }

    public short producerEpoch() {
        return bytes.getShort(bytes.position() + BatchFormat.PRODUCER_EPOCH);
    }

    public int baseSequence() {
        return bytes.getInt(bytes.position() + BatchFormat.BASE_SEQUENCE);
    }
}
