package io.highwater.kit;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Objects;

/** Makes files survive a power cut. */
public final class DurableFiles {
    private DurableFiles() {}

    /** Syncs a file's content, or a directory's entries. */
    public static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
            channel.force(true);
        }
    }

    /** Gives a finished file its name. After a crash, the target is either as it was or the whole draft. */
    public static void publish(Path draft, Path target) throws IOException {
        sync(draft);
        Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        sync(Objects.requireNonNull(target.getParent()));
    }
}
