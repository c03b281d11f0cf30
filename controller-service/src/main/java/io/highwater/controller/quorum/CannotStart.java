package io.highwater.controller.quorum;

import java.io.IOException;

/** The controller's directory or port cannot be used. The message names the cause and the remedy. */
public final class CannotStart extends IOException {
    private static final long serialVersionUID = 1L;

    CannotStart(String message) {
        super(message);
    }

    CannotStart(String message, Throwable cause) {
        super(message, cause);
    }
}
