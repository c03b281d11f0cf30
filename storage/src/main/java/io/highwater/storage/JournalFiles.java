package io.highwater.storage;

import io.highwater.storage.disk.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** The names of a broker's journals. Each start makes a new one, and several brokers may share the directory. */
record JournalFiles(Path directory, StoreOwner owner) {
    private static final String SUFFIX = ".journal";

    private String prefix() {
        return "broker-" + owner.brokerId() + "-"
                + Integer.toHexString(owner.clusterId().hashCode());
    }

    Path lockFile() {
        return directory.resolve(prefix() + ".lock");
    }

    Path file(long journalId) {
        return directory.resolve(prefix() + "-" + Long.toHexString(journalId) + SUFFIX);
    }

    List<Path> existing(Disk disk) throws IOException {
        Pattern own = Pattern.compile(prefix() + "-[0-9a-f]{1,16}" + Pattern.quote(SUFFIX));
        return disk.list(directory).stream()
                .filter(own.asMatchPredicate())
                .map(directory::resolve)
                .toList();
    }
}
