package io.highwater.systemtests.chaos;

import java.util.List;

/**
 * One transaction of a teller, and what the teller knows of its end.
 *
 * @param endNanos when the teller asked for the commit, if it did
 */
record Attempt(int teller, int number, List<Transfer> transfers, End end, long endNanos) {
    enum End {
        COMMITTED,
        /** The commit was asked for and not acknowledged, so it may take effect, as a whole, or not at all. */
        UNKNOWN,
        ABORTED,
        /** Left open until its timeout. */
        ABANDONED,
        /** Left open for a successor to abort, after which its producer tried in vain to go on and commit. */
        FENCED,
        /** As before, but that commit was acknowledged. */
        ZOMBIE_COMMITTED,
        /** An error came before any commit was asked for. */
        FAILED;

        boolean mayBeRead() {
            return this == COMMITTED || this == UNKNOWN;
        }
    }

    List<Posting> postings() {
        return transfers.stream()
                .flatMap(transfer -> transfer.postings(number).stream())
                .toList();
    }

    @Override
    public String toString() {
        return "transaction " + number + " of teller " + teller;
    }
}
