package io.highwater.broker.replication;

/** The sending half of a replication stream. Messages arrive in order, or the stream closes. */
public interface Link<M> {

    /** The receiving half. It is called on the shard's loop, and never from inside a call to the link. */
    interface Receiver<M> {
        void received(M message);

        /** The last call, also for a stream that could not be opened. */
        void closed();
    }

    /** Never blocks. On a closed stream the message is dropped. */
    void send(M message);
}
