package io.highwater.admin.http;

import io.highwater.metadata.ErrorCode;
import io.highwater.metadata.Refusal;
import org.jspecify.annotations.Nullable;

/** Refusals of requests that are wrong in themselves. */
public final class BadRequest {
    private static final int MAX_QUOTED_CHARS = 80;

    private BadRequest() {}

    public static Refusal of(String detail) {
        return new Refusal(ErrorCode.INVALID_REQUEST, detail);
    }

    public static void checkRange(String name, long value, long min, long max) {
        if (value < min || value > max) {
            throw of(name + " must be from " + min + " to " + max + ", not " + value + ".");
        }
    }

    /** A query parameter that is false if absent. Spring's own conversion would take a bare {@code ?name} as false. */
    public static boolean flag(String name, @Nullable String text) {
        if (text != null && !text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw of(name + " must be true or false, not " + quote(text) + ". Write " + name + "=true.");
        }
        return Boolean.parseBoolean(text);
    }

    /** A user's text for a message, which must stay short however long the text is. */
    public static String quote(String text) {
        return "'" + (text.length() > MAX_QUOTED_CHARS ? text.substring(0, MAX_QUOTED_CHARS) + "..." : text) + "'";
    }
}
