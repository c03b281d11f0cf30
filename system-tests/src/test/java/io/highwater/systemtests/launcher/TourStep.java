package io.highwater.systemtests.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One command of the README's tour.
 *
 * @param shown the JSON that the README prints under it, if any
 */
record TourStep(String command, Optional<String> shown) {
    private static final Pattern SECTION = Pattern.compile("(?ms)^## A five-minute tour$(.*?)(?=^## |\\z)");
    private static final Pattern BLOCK = Pattern.compile("(?ms)^```(\\w*)\n(.*?)^```$");

    static List<TourStep> in(String readme) {
        Matcher section = SECTION.matcher(readme);
        assertThat(section.find()).as("the README has a tour").isTrue();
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
}
