package io.highwater.testkit;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads what the user gives in variables and arguments. */
final class Environment {
    private Environment() {}

    static Optional<String> variable(String name) {
        return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isBlank());
    }

    /** The words of a variable, which may be unset. */
    static List<String> words(String name) {
        return variable(name).map(value -> List.of(value.strip().split("\\s+"))).orElse(List.of());
    }

    static Map.Entry<String, String> setting(String name, String text) {
        int equals = text.indexOf('=');
        if (equals < 1) {
            throw new ClusterException(name + " takes KEY=VALUE, like highwater.default-partitions=6.");
        }
        return Map.entry(
                text.substring(0, equals).strip(), text.substring(equals + 1).strip());
    }

    static int number(String name, String text) {
        try {
            return Integer.parseInt(text.strip());
        } catch (NumberFormatException e) {
            throw new ClusterException(name + " must be a whole number, not '" + text + "'.");
        }
    }
}
