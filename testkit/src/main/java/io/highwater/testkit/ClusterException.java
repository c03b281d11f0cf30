package io.highwater.testkit;

/** A cluster could not do what was asked. The message names the cause and the remedy. */
public final class ClusterException extends RuntimeException {
    private static final long serialVersionUID = 1;

    ClusterException(String message) {
        super(message);
    }

    ClusterException(String what, Exception cause) {
        super(what + ": " + cause, cause);
    }
}
