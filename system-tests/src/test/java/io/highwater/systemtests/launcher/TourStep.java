package io.highwater.systemtests.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/**
 * One command of the README's tour, or of the runbook.
 *
 * @param shown the JSON that the page prints under it, if any
 */
public record TourStep(String command, Optional<String> shown) {

    private static final Pattern BLOCK = Pattern.compile("(?ms)^```(\\w*)\n(.*?)^```$");

    public static List<TourStep> in(String page, String heading) {
        Matcher section = Pattern.compile("(?ms)^##+ " + Pattern.quote(heading) + "$(.*?)(?=^##+ |\\z)")
                .matcher(page);
        assertThat(section.find()).as("the page has a section %s", heading).isTrue();
        List<TourStep> steps = new ArrayList<>();
        for (Matcher block = BLOCK.matcher(section.group(1)); block.find(); ) {
            switch (block.group(1)) {
                case "sh" ->
                    block.group(2)
                            .replace("\\\n", "")
                            .lines()
                            .forEach(line -> steps.add(new TourStep(line, Optional.empty())));
                case "json" ->
                    steps.add(new TourStep(steps.remove(steps.size() - 1).command(), Optional.of(block.group(2))));
                default -> throw new AssertionError("This block of the tour cannot be replayed:\n" + block.group());
            }
        }
        return steps;
    }

    /** A page leaves fields out, but shows every element of a list. */
    public static boolean shows(JsonNode actual, JsonNode shown) {
        if (shown.isObject()) {
            return shown.propertyNames().stream().allMatch(name -> shows(actual.path(name), shown.get(name)));
        }
        if (shown.isArray()) {
            return actual.isArray()
                    && actual.size() == shown.size()
                    && IntStream.range(0, shown.size()).allMatch(i -> shows(actual.get(i), shown.get(i)));
        }
        return shown.equals(actual);
    }
}
