package io.highwater.broker.wire.transport;

import io.highwater.broker.loop.OutgoingBytes;
import io.highwater.storage.Batches;
import org.apache.kafka.common.record.internal.BaseRecords;
import org.apache.kafka.common.record.internal.RecordsSend;

/** Batches from a log, as a field of a reply. The reply that is given them releases them. */
public final class StoredRecords implements BaseRecords {
    private final Batches batches;
    private boolean released;

    public StoredRecords(Batches batches) {
        this.batches = batches;
    }

    @Override
    public int sizeInBytes() {
        return batches.sizeBytes();
    }

    @Override
    public RecordsSend<? extends BaseRecords> toSend() {
        throw new UnsupportedOperationException("Stored records are sent through Netty, not Kafka's network layer");
    }

    void moveTo(OutgoingBytes out) {
        released = true;
        out.add(batches);
    }

    void discard() {
        if (!released) {
            released = true;
            batches.release();
        }
    }
}
