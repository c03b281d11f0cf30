package io.highwater.storage;

/**
 * What a log says about one producer, its uncommitted tail included. What there is none of is -1.
 *
 * @param lastSequence of its last record in this epoch
 * @param lastTimestamp of its last batch or marker
 * @param coordinatorEpoch of its last numbered marker
 * @param transactionStartOffset where its open transaction begins
 */
public record ProducerStatus(
        long id,
        short epoch,
        int lastSequence,
        long lastTimestamp,
        int coordinatorEpoch,
        long lastMarkerNumber,
        long lastMarkerOffset,
        long transactionStartOffset) {

    public boolean inTransaction() {
        return transactionStartOffset >= 0;
    }
}
