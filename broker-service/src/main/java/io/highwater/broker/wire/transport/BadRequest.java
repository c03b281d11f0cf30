package io.highwater.broker.wire.transport;

/** Bytes that cannot be served, and after which a connection is closed. The message says why, for the log. */
public final class BadRequest extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public BadRequest(String message) {
        super(message, null, false, false);
    }
}
