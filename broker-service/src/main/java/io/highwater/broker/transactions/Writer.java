package io.highwater.broker.transactions;

/**
 * Whose transaction a write or an offset commit belongs to, as its request says.
 *
 * @param addsPartitions true under the newer protocol, in which writing to a partition adds it to the transaction
 */
public record Writer(String transactionalId, boolean addsPartitions) {

    /**
     * The number to judge a confirmed write by, such that any marker since its arrival voids it. Under the older protocol
     * the coordinator names whichever transaction is open when the question reaches it, and that may be the next one.
     * Under the newer, the epoch tells them apart, and the last one's marker may well arrive after this one's write.
     *
     * @param lastEnded the number of the producer's last marker in the partition when the write arrived, or -1
     */
    long number(long confirmed, long lastEnded) {
        return addsPartitions ? confirmed : Math.min(confirmed, lastEnded + 1);
    }
}
