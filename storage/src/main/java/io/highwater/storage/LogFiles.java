package io.highwater.storage;

import io.highwater.metadata.PartitionId;
import io.highwater.storage.disk.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names of one log's files. */
record LogFiles(Path dataDir, PartitionId partition) {
    static final String SEGMENT = ".log";
    static final String INDEX = ".index";
    static final String ABORTS = ".aborted";
    static final String SNAPSHOT = ".producers";
    static final String START = ".start";
    static final String DRAFT = ".compacting";
    static final String SET_ASIDE = ".set-aside";

    private static final int DIGITS = 20;
    private static final Pattern NUMBERED = Pattern.compile("(0[0-8]\\d{18})(\\.\\w+)");
    private static final Pattern DIRECTORY =
            Pattern.compile("(\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12})-(0|[1-9]\\d{0,8})");

    /** The partition that a name in the data directory stands for, unless it is a stray. */
    static Optional<PartitionId> partitionOf(String name) {
        Matcher match = DIRECTORY.matcher(name);
        return match.matches()
                ? Optional.of(new PartitionId(UUID.fromString(match.group(1)), Integer.parseInt(match.group(2))))
                : Optional.empty();
    }

    Path directory() {
        return dataDir.resolve(partition.topicId() + "-" + partition.index());
    }

    Path file(long offset, String suffix) {
        String digits = Long.toString(offset);
        return directory().resolve("0".repeat(DIGITS - digits.length()) + digits + suffix);
    }

    /** Where that pass of compaction writes the segment. */
    Path draft(long baseOffset, long pass) {
        return file(baseOffset, "." + pass + DRAFT);
    }

    /** The offsets in the names of the files of one kind, rising. */
    List<Long> offsets(Disk disk, String suffix) throws IOException {
        return offsets(disk.list(directory()), suffix);
    }

    static List<Long> offsets(List<String> names, String suffix) {
        return names.stream()
                .map(NUMBERED::matcher)
                .filter(match -> match.matches() && match.group(2).equals(suffix))
                .map(match -> Long.parseLong(match.group(1)))
                .toList();
    }
}
