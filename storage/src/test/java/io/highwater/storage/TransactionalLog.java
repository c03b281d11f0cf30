package io.highwater.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.storage.simulation.CommittedReader;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Writes transactions to a log, each in an epoch of its own, and reads what is committed. */
record TransactionalLog(KeyedLog keyed) {

    void write(long producerId, String pair) {
        keyed.write(batch(producerId, pair));
    }

    void end(long producerId, boolean commit) {
        keyed.write(marker(producerId, commit));
    }

    ProducedBatch batch(long producerId, String pair) {
        ProducerStatus producer = keyed.log().producer(producerId);
        return producer == null
                ? keyed.transactional(producerId, 0, 0, pair)
                : keyed.transactional(producerId, producer.epoch(), producer.lastSequence() + 1, pair);
    }

    ProducedBatch marker(long producerId, boolean commit) {
        ProducerStatus producer = keyed.log().producer(producerId);
        int epoch = producer == null ? 1 : producer.epoch() + 1;
        return new Marker(producerId, (short) epoch, commit, 0, epoch)
                .toBatch(keyed.broker().wallClockMillis());
    }

    /** In fetches of about three batches. */
    List<String> committed() {
        return committed(250);
    }

    List<String> committed(int fetchBytes) {
        List<String> delivered = new ArrayList<>();
        for (long offset = keyed.log().startOffset(); offset < keyed.log().lastStableOffset(); ) {
            Batches batches = read(offset, Long.MAX_VALUE, fetchBytes);
            ByteBuffer bytes = ByteBuffer.allocate(batches.sizeBytes());
            batches.buffers().forEach(bytes::put);
            delivered.addAll(CommittedReader.read(bytes.flip(), batches.aborted()));
            assertThat(batches.endOffset()).isGreaterThan(offset);
            offset = batches.endOffset();
            batches.release();
        }
        return delivered;
    }

    List<AbortedTransaction> abortedBetween(long fromOffset, long endOffset) {
        Batches batches = read(fromOffset, endOffset, 1 << 20);
        batches.release();
        return batches.aborted();
    }

    private Batches read(long fromOffset, long endOffset, int maxBytes) {
        Answer<Batches> answer = new Answer<>();
        keyed.log().readCommitted(fromOffset, endOffset, maxBytes, true, answer);
        return keyed.broker().await(answer).value();
    }
}
