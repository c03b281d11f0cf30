package io.highwater.admin.kafka;

import io.highwater.metadata.ErrorCode;
import io.highwater.metadata.Refusal;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.utils.internals.BufferSupplier;
import org.apache.kafka.common.utils.internals.CloseableIterator;

/**
 * Takes the records out of batches. A small compressed batch can hold a record that is larger than the heap, and nobody
 * knows that before it is opened. So each record's declared size is checked first, and large ones take turns.
 */
final class Unpacking {
    private static final int USUAL_RECORD_BYTES = 2 << 20;

    private final int maxRecordBytes;

    Unpacking(int maxRecordBytes) {
        this.maxRecordBytes = maxRecordBytes;
    }

    /** @return the offset of the record that was declined, if one was */
    OptionalLong offer(RecordBatch batch, BufferSupplier buffers, long fromOffset, Predicate<Record> taker) {
        AtomicLong next = new AtomicLong(Math.max(fromOffset, batch.baseOffset()));
        try {
            return offer(batch.streamingIterator(buffers, USUAL_RECORD_BYTES), next, taker);
        } catch (InvalidRecordException large) {
            return offerLarge(batch, buffers, next, taker);
        }
    }

    private synchronized OptionalLong offerLarge(
            RecordBatch batch, BufferSupplier buffers, AtomicLong next, Predicate<Record> taker) {
        try {
            return offer(batch.streamingIterator(buffers, maxRecordBytes), next, taker);
        } catch (InvalidRecordException e) {
            // The batch's checksum holds, and a broker has read every record of it, so size is the only cause.
            throw new Refusal(
                    ErrorCode.MESSAGE_TOO_LARGE,
                    "A record at offsets " + batch.baseOffset() + " to " + batch.lastOffset() + " unpacks to more than "
                            + maxRecordBytes + " bytes (highwater.rest.body-memory). Read it with a Kafka client, or go"
                            + " on at offset " + batch.nextOffset() + ".");
        }
    }

    private static OptionalLong offer(CloseableIterator<Record> records, AtomicLong next, Predicate<Record> taker) {
        try (records) {
            while (records.hasNext()) {
                Record record = records.next();
                if (record.offset() >= next.get()) {
                    if (!taker.test(record)) {
                        return OptionalLong.of(record.offset());
                    }
                    next.set(record.offset() + 1);
                }
            }
        }
        return OptionalLong.empty();
    }
}
