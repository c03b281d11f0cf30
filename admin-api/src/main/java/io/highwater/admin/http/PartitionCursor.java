package io.highwater.admin.http;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A place in a list that is ordered by topic and partition. No topic's name has a colon. */
public record PartitionCursor(String topic, int partition) {
    private static final Pattern FORM = Pattern.compile("([^:]+):(\\d{1,9})");

    public static PartitionCursor parse(@Nullable String after) {
        if (after == null || after.isEmpty()) {
            return new PartitionCursor("", -1);
        }
        Matcher parts = FORM.matcher(after);
        if (!parts.matches()) {
            throw Filters.badCursor(after);
        }
        return new PartitionCursor(parts.group(1), Integer.parseInt(parts.group(2)));
    }

    public static String at(String topic, int partition) {
        return topic + ":" + partition;
    }

    public boolean precedes(String otherTopic, int otherPartition) {
        int order = topic.compareTo(otherTopic);
        return order < 0 || (order == 0 && partition < otherPartition);
    }
}
