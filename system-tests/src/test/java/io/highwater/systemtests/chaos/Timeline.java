package io.highwater.systemtests.chaos;

import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;

/** Prints what happens, with the time of day, by which it can be found in the nodes' logs. */
final class Timeline {
    private final List<String> lines = new ArrayList<>();

    synchronized void say(String format, Object... values) {
        String line = "%tT.%<tL %s".formatted(LocalTime.now(), format.formatted(values));
        lines.add(line);
        System.out.println(line);
    }

    synchronized List<String> lines() {
        return List.copyOf(lines);
    }
}
