package io.highwater.broker.transactions;

/** A producer id with one of its epochs. */
public record ProducerIdentity(long id, short epoch) {

    /** No producer is given the highest epoch, so that a marker can always fence it. */
    boolean exhausted() {
        return epoch >= Short.MAX_VALUE - 1;
    }

    ProducerIdentity inNextEpoch() {
        return new ProducerIdentity(id, (short) (epoch + 1));
    }
}
