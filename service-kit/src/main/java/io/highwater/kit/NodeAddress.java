package io.highwater.kit;

import io.highwater.metadata.Endpoint;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A numbered node and where it listens, written {@code 1@host:8181}. */
public record NodeAddress(int id, Endpoint endpoint) {
    private static final Pattern FORM = Pattern.compile("(\\d{1,9})@([\\w.-]+|\\[[\\p{XDigit}:.]+]):([1-9]\\d{0,4})");
    private static final int MAX_PORT = 65_535;

    /** Spring binds settings through this method. */
    public static NodeAddress valueOf(String text) {
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches() || Integer.parseInt(parts.group(3)) > MAX_PORT) {
            throw new IllegalArgumentException(
                    "'" + text + "' is not a node's address. Write ID@HOST:PORT, as in 1@127.0.0.1:8181.");
        }
        return new NodeAddress(
                Integer.parseInt(parts.group(1)), new Endpoint(parts.group(2), Integer.parseInt(parts.group(3))));
    }

    @Override
    public String toString() {
        return id + "@" + endpoint;
    }
}
