package io.highwater.metadata.settings;

/** A user's text as a message may show it: short, and on one line. */
public final class Quoted {
    private static final int MAX_CHARS = 80;

    private Quoted() {}

    public static String of(String text) {
        String shown = text.length() > MAX_CHARS ? text.substring(0, MAX_CHARS) + "..." : text;
        return "'" + shown.replaceAll("[\\p{C}\\p{Zl}\\p{Zp}]", "?") + "'";
    }
}
