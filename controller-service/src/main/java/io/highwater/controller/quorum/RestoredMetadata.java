package io.highwater.controller.quorum;

import io.highwater.kit.BackupFormat;
import io.highwater.kit.DurableFiles;
import io.highwater.metadata.ChangeSet;
import io.highwater.metadata.ClusterImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The file that a restore leaves in a controller's empty directory. It becomes the first entry of a new group's log. */
public final class RestoredMetadata {
    private static final String FILE = "restored.json.gz";

    private RestoredMetadata() {}

    public static void write(Path dataDir, ChangeSet image) throws IOException {
        try (Stream<Path> files = Files.list(Files.createDirectories(dataDir))) {
            if (files.anyMatch(file -> !file.endsWith("lost+found"))) {
                throw new IOException(dataDir + " is not empty. Move it aside, or name another directory.");
            }
        }
        Path draft = dataDir.resolve(FILE + ".new");
        Files.write(draft, BackupFormat.encode(image));
        DurableFiles.publish(draft, dataDir.resolve(FILE));
    }

    /** Once it is in the log. Starting from it a second time would give out the same epochs again. */
    static void discard(Path dataDir) throws IOException {
        if (Files.deleteIfExists(dataDir.resolve(FILE))) {
            DurableFiles.sync(dataDir);
        }
    }

    static @Nullable ChangeSet read(Path dataDir, String clusterId) throws IOException {
        Path file = dataDir.resolve(FILE);
        if (!Files.exists(file)) {
            return null;
        }
        ChangeSet image = BackupFormat.read(file, ChangeSet.class, "restored metadata");
        String restoredId = Objects.requireNonNull(
                        ClusterImage.EMPTY.apply(image).identity())
                .clusterId();
        if (!restoredId.equals(clusterId)) {
            throw new CannotStart(file + " belongs to cluster " + restoredId + ", but the credentials are for "
                    + clusterId + ". Check highwater.credentials-file.");
        }
        return image;
    }
}
