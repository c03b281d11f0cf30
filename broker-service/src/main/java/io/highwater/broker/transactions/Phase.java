package io.highwater.broker.transactions;

/** Where the latest transaction of a transactional id stands. The names are part of the stored format. */
public enum Phase {
    EMPTY("Empty"),
    ONGOING("Ongoing"),
    PREPARE_COMMIT("PrepareCommit"),
    PREPARE_ABORT("PrepareAbort"),
    COMPLETE_COMMIT("CompleteCommit"),
    COMPLETE_ABORT("CompleteAbort");

    private final String label;

    Phase(String label) {
        this.label = label;
    }

    /** As clients spell it. */
    public String label() {
        return label;
    }

    /** Decided, but some partition may still lack its marker. */
    boolean prepared() {
        return this == PREPARE_COMMIT || this == PREPARE_ABORT;
    }

    boolean decided() {
        return this != EMPTY && this != ONGOING;
    }

    boolean committed() {
        return this == PREPARE_COMMIT || this == COMPLETE_COMMIT;
    }

    /** No partition waits for anything. */
    boolean idle() {
        return this != ONGOING && !prepared();
    }
}
