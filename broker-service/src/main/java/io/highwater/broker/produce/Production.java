package io.highwater.broker.produce;

import io.highwater.broker.replication.Acks;
import java.util.List;

/**
 * One produce request. Both callbacks run once, on the connection's loop.
 *
 * @param taken runs when the writes' bytes are no longer needed
 * @param answered runs when every write has its outcome
 */
public record Production(
        List<Write> writes, Acks acks, int timeoutMillis, TransactionGate gate, Runnable taken, Runnable answered) {}
