package io.highwater.controller.rules;

import io.highwater.controller.topics.Topics;
import io.highwater.metadata.Change;
import io.highwater.metadata.ChangeSet;
import io.highwater.metadata.ClusterImage;
import java.util.List;

/** What an entry of the replicated log does to an image. */
public final class Entries {
    private static final int SETTINGS_CHARS_PER_RECORD = 100;

    private Entries() {}

    /** The image after a committed entry. One that was decided on another version does nothing. */
    public static ClusterImage apply(ClusterImage image, ChangeSet entry) {
        return entry.baseVersion() == image.version() && !entry.changes().isEmpty() ? image.apply(entry) : image;
    }

    /** About how many records some changes hold, as a measure of the memory and work that they take. */
    public static int weight(List<Change> changes) {
        return changes.stream()
                .mapToInt(change -> change instanceof Change.TopicCreated created
                        ? created.topic().partitions().size()
                                + Topics.chars(created.topic().configs()) / SETTINGS_CHARS_PER_RECORD
                        : 1)
                .sum();
    }
}
