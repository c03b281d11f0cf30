package io.highwater.testkit;

import java.nio.charset.StandardCharsets;
import java.util.UUID;

/** A short name for a longer text, safe in a file name and on a command line. */
final class Fingerprint {
    private Fingerprint() {}

    static String of(String text) {
        UUID digest = UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8));
        return "%016x".formatted(digest.getLeastSignificantBits());
    }
}
