package io.highwater.systemtests.simulation;

import io.highwater.metadata.PartitionId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What happened in a run. Lines are formatted only if somebody reads them. */
final class Trace {
    private static final int RECENT_DETAILS = 80;

    private final Scheduler scheduler;
    private final List<Line> lines = new ArrayList<>();

    private record Line(long millis, @Nullable PartitionId partition, boolean detail, String format, Object[] values) {
        @Override
        public String toString() {
            return String.format(
                    Locale.ROOT,
                    "%8.3f  %-5s %s",
                    millis / 1000.0,
                    partition == null ? "" : name(partition),
                    String.format(Locale.ROOT, format, values));
        }
    }

    Trace(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    /** A simulated topic's id starts with a serial number, so that it has a short name. */
    static String name(PartitionId partition) {
        return "t" + partition.topicId().getMostSignificantBits() + "-" + partition.index();
    }

    /** A fault, or a change to a whole broker. */
    void note(String format, Object... values) {
        lines.add(new Line(scheduler.nowMillis(), null, false, format, values));
    }

    /** A rare event of one partition, such as an election or a cut. */
    void note(PartitionId partition, String format, Object... values) {
        lines.add(new Line(scheduler.nowMillis(), partition, false, format, values));
    }

    /** A frequent event of one partition. */
    void detail(PartitionId partition, String format, Object... values) {
        lines.add(new Line(scheduler.nowMillis(), partition, true, format, values));
    }

    String whole() {
        return lines.stream().map(Line::toString).collect(Collectors.joining("\n", "", "\n"));
    }

    /** The faults, the rare events of this partition or else of all, and its last few frequent ones. */
    String about(@Nullable PartitionId partition) {
        Deque<String> shown = new ArrayDeque<>();
        int details = 0;
        for (int i = lines.size() - 1; i >= 0; i--) {
            Line line = lines.get(i);
            boolean concerned = partition == null
                    || line.partition() == null
                    || line.partition().equals(partition);
            if (concerned && (!line.detail() || details++ < RECENT_DETAILS)) {
                shown.addFirst(line.toString());
            }
        }
        return String.join("\n", shown);
    }
}
