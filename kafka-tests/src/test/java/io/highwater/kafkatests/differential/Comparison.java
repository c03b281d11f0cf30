package io.highwater.kafkatests.differential;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.protocol.Errors;

/** Collects all that is wrong in one run, so that one fault does not hide the next. */
final class Comparison {
    private static final String ABSENT = "absent";

    private final List<String> faults = new ArrayList<>();
    private final Set<Difference> allowed = EnumSet.noneOf(Difference.class);
    private final Set<Difference> seen = EnumSet.noneOf(Difference.class);

    void compare(Request request, short version, Set<Errors> expected, Reply kafka, Reply highwater) {
        List<String> lines = new ArrayList<>();
        if (!kafka.errors().equals(expected)) {
            lines.add("The script expects " + expected + ", but Kafka answers " + kafka.errors());
        }
        allowed.addAll(request.differences);
        Set<String> paths = new LinkedHashSet<>(kafka.fields().keySet());
        paths.addAll(highwater.fields().keySet());
        for (String path : paths) {
            String theirs = kafka.fields().getOrDefault(path, ABSENT);
            String ours = highwater.fields().getOrDefault(path, ABSENT);
            if (!theirs.equals(ours)) {
                request.differences.stream()
                        .filter(difference -> difference.explains(path, ours))
                        .findFirst()
                        .ifPresentOrElse(
                                seen::add, () -> lines.add("%s: Kafka %s, Highwater %s".formatted(path, theirs, ours)));
            }
        }
        if (!lines.isEmpty()) {
            faults.add("%s v%d %.600s%n    %s"
                    .formatted(request.api.name, version, request.fields, String.join("\n    ", lines)));
        }
    }

    List<String> faults() {
        List<String> all = new ArrayList<>(faults);
        allowed.stream()
                .filter(difference -> !seen.contains(difference))
                .forEach(difference -> all.add(difference + " is allowed, but the replies do not differ in that way"));
        return all;
    }
}
