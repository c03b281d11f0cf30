package io.highwater.storage;

import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;

/** One producer's open transaction in a log, and its last numbered marker there. What there is none of is -1. */
record ProducerTransactions(long openOffset, long markerNumber, long markerOffset, int coordinatorEpoch) {
    static final ProducerTransactions NONE = new ProducerTransactions(-1, -1, -1, -1);

    boolean open() {
        return openOffset >= 0;
    }

    /** After one more of the producer's batches. */
    ProducerTransactions with(ByteBuffer bytes, int at) {
        long offset = BatchFormat.baseOffset(bytes, at);
        if (BatchFormat.hasAttribute(bytes, at, BatchFormat.CONTROL_BIT)) {
            Marker marker = Marker.read(bytes, at);
            return marker.number() == Marker.UNNUMBERED
                    ? new ProducerTransactions(-1, markerNumber, markerOffset, coordinatorEpoch)
                    : new ProducerTransactions(-1, marker.number(), offset, marker.coordinatorEpoch());
        }
        return !open() && BatchFormat.hasAttribute(bytes, at, BatchFormat.TRANSACTIONAL_BIT)
                ? new ProducerTransactions(offset, markerNumber, markerOffset, coordinatorEpoch)
                : this;
    }

    void writeTo(DataOutputStream out) throws IOException {
        out.writeBoolean(!equals(NONE));
        if (!equals(NONE)) {
            out.writeLong(openOffset);
            out.writeLong(markerNumber);
            out.writeLong(markerOffset);
            out.writeInt(coordinatorEpoch);
        }
    }

    static ProducerTransactions readFrom(ByteBuffer in, long endOffset) {
        ProducerTransactions read =
                in.get() == 0 ? NONE : new ProducerTransactions(in.getLong(), in.getLong(), in.getLong(), in.getInt());
        Malformed.unless(
                Malformed.rising(read.openOffset + 1, endOffset) && Malformed.rising(read.markerOffset + 1, endOffset),
                "a producer's transaction");
        return read;
    }
}
