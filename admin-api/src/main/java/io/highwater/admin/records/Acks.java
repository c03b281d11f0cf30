package io.highwater.admin.records;

import io.highwater.admin.http.BadRequest;
import java.util.Locale;

/** What a write waits for. */
enum Acks {
    NONE("0"),
    LEADER("1"),
    ALL("all");

    private final String setting;

    Acks(String setting) {
        this.setting = setting;
    }

    static Acks named(String name) {
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "0" -> NONE;
            case "1" -> LEADER;
            case "all", "-1" -> ALL;
            default ->
                throw BadRequest.of("acks must be 0, 1 or all (also written -1), not " + BadRequest.quote(name) + ".");
        };
    }

    /** As the Kafka producer spells it. */
    String setting() {
        return setting;
    }
}
