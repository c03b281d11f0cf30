package io.highwater.metadata.settings;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The values that a setting may take.
 *
 * @param expected completes the sentence "It must be ..."
 * @param parser gives the canonical spelling of stripped text, or nothing if that is no such value
 */
record Values(SettingType type, String expected, Function<String, Optional<String>> parser) {
    private static final Pattern WHOLE_NUMBER = Pattern.compile("[-+]?[0-9]{1,19}");
    private static final Pattern DECIMAL = Pattern.compile("\\+?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([eE][-+]?[0-9]{1,3})?");
    private static final Pattern REPLICA = Pattern.compile("[0-9]{1,10}:[0-9]{1,10}");

    Optional<String> canonical(String text) {
        return parser.apply(text.strip());
    }

    static Values flag() {
        return new Values(SettingType.BOOLEAN, "true or false", text -> match(text, "true", "false"));
    }

    static Values oneOf(String... choices) {
        return new Values(SettingType.STRING, "one of " + String.join(", ", choices), text -> match(text, choices));
    }

    static Values anyOf(String... choices) {
        return list("a list of any of " + String.join(", ", choices), item -> match(item, choices));
    }

    static Values replicas() {
        Values pairs = list(
                "* or a list of partition:broker pairs",
                item -> Optional.of(item).filter(REPLICA.asMatchPredicate()));
        return new Values(
                SettingType.LIST, pairs.expected, text -> text.equals("*") ? Optional.of(text) : pairs.canonical(text));
    }

    static Values ints(int min) {
        return ints(min, Integer.MAX_VALUE);
    }

    static Values ints(int min, int max) {
        return wholeNumbers(SettingType.INT, min, max);
    }

    static Values longs(long min) {
        return wholeNumbers(SettingType.LONG, min, Long.MAX_VALUE);
    }

    static Values ratio() {
        return new Values(
                SettingType.DOUBLE,
                "a number from 0 to 1",
                text -> Optional.of(text)
                        .filter(DECIMAL.asMatchPredicate())
                        .map(Double::valueOf)
                        .filter(ratio -> ratio <= 1)
                        .map(String::valueOf));
    }

    Values except(String value) {
        return new Values(
                type, expected + " other than " + value, text -> canonical(text).filter(it -> !it.equals(value)));
    }

    private static Values wholeNumbers(SettingType type, long min, long max) {
        return new Values(
                type,
                "a whole number from " + min + " to " + max,
                text -> Optional.of(text)
                        .filter(WHOLE_NUMBER.asMatchPredicate())
                        .map(BigInteger::new)
                        .filter(number -> number.bitLength() < Long.SIZE)
                        .filter(number -> number.longValue() >= min && number.longValue() <= max)
                        .map(String::valueOf));
    }

    private static Values list(String expected, Function<String, Optional<String>> item) {
        return new Values(SettingType.LIST, expected, text -> {
            List<Optional<String>> items = text.isEmpty()
                    ? List.of()
                    : Stream.of(text.split(",", -1))
                            .map(String::strip)
                            .map(item)
                            .toList();
            return items.stream().allMatch(Optional::isPresent)
                    ? Optional.of(
                            items.stream().flatMap(Optional::stream).distinct().collect(Collectors.joining(",")))
                    : Optional.empty();
        });
    }

    private static Optional<String> match(String text, String... choices) {
        return Stream.of(choices).filter(text::equalsIgnoreCase).findFirst();
    }
}
