package io.highwater.systemtests.chaos;

/** Ends a run as failed. */
final class ChaosFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    ChaosFailure(String message) {
        super(message);
    }
}
