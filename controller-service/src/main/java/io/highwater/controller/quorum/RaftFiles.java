package io.highwater.controller.quorum;

import io.highwater.kit.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.util.SizeInBytes;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The files that Ratis keeps for the group, and the syncs that it leaves out. It syncs what it writes to a segment or
 * to its file of term and vote, but never the directory that names them, a segment that it cut, or a snapshot that it
 * received. A power cut could so take back a vote or a committed entry.
 */
final class RaftFiles {
    private static final Logger LOG = LoggerFactory.getLogger(RaftFiles.class);
    private static final Pattern SEGMENT = Pattern.compile("log_(?:inprogress_)?(\\d+)(?:-\\d+)?");

    /** Such as an editor's backup. Ratis would take it for a second open segment. */
    private static final Pattern COPY_OF_OPEN_SEGMENT = Pattern.compile("log_inprogress_\\d+\\..*");

    private static final Set<String> OTHER_FILES = Set.of("raft-meta", "raft-meta.conf");

    private final Supplier<Path> root;
    private @Nullable Listing synced;

    /** A directory's time alone is too coarse to show every change. */
    private record Listing(FileTime changed, Set<Path> files, String termAndVote) {}

    RaftFiles(Supplier<Path> root) {
        this.root = root;
    }

    /** Ratis would do this by itself, and just as readily for a member that has lost its files. */
    void format() throws IOException {
        try (RaftStorage storage = RaftStorage.newBuilder()
                .setDirectory(root.get().toFile())
                .setOption(RaftStorage.StartupOption.RECOVER)
                .setStorageFreeSpaceMin(SizeInBytes.ZERO)
                .build()) {
            storage.initialize();
        }
        syncNames();
    }

    Path termAndVote() {
        return current().resolve("raft-meta");
    }

    /** Readies the log for Ratis to open, or refuses one that does not continue the snapshot. */
    void recover(long snapshotIndex) throws IOException {
        for (Path file : list(current())) {
            if (COPY_OF_OPEN_SEGMENT.matcher(name(file)).matches()) {
                Path renamed = Files.move(file, file.resolveSibling("stray-" + UUID.randomUUID() + "-" + name(file)));
                LOG.warn("{} is no part of the Raft log, and has been renamed to {}", file, name(renamed));
            }
        }
        List<Path> files = ownFiles();
        OptionalLong first = files.stream()
                .map(file -> SEGMENT.matcher(name(file)))
                .filter(Matcher::matches)
                .mapToLong(name -> Long.parseLong(name.group(1)))
                .min();
        if (first.isPresent() && first.getAsLong() > snapshotIndex + 1) {
            throw new CannotStart("The Raft log in " + root.get() + " starts at entry " + first.getAsLong()
                    + ", and the snapshot of the entries before it is missing." + DataDirectory.START_AGAIN);
        }
        for (Path file : files) {
            if (name(file).startsWith("log_inprogress_")) {
                OpenSegment.cutTornEntry(file);
            }
        }
        // Ratis counts all that it finds as synced, which after a killed process it need not be.
        syncChanges();
    }

    /** Makes a vote or a newly installed snapshot last. */
    synchronized void syncNames() throws IOException {
        DurableFiles.sync(current());
        DurableFiles.sync(root.get());
    }

    /** Precedes each sync of entries. It costs no sync of its own unless the term or the set of files has changed. */
    synchronized void syncChanges() throws IOException {
        Listing now = new Listing(
                Files.getLastModifiedTime(current()), Set.copyOf(ownFiles()), Files.readString(termAndVote()));
        if (now.equals(synced)) {
            return;
        }
        for (Path file : now.files) {
            if (synced == null || !synced.files.contains(file)) {
                syncUnlessGone(file);
            }
        }
        DurableFiles.sync(current());
        synced = now;
    }

    /** Comes before Ratis drops the snapshot and the log that the received one replaces. */
    void syncReceivedSnapshot() throws IOException {
        for (Path transfer : list(root.get().resolve("tmp"))) {
            if (Files.isDirectory(transfer) && Files.isReadable(transfer)) {
                for (Path file : list(transfer)) {
                    DurableFiles.sync(file);
                }
                DurableFiles.sync(transfer);
            }
        }
    }

    /** A stray may be something that cannot even be opened. */
    private List<Path> ownFiles() throws IOException {
        return list(current()).stream()
                .filter(file -> SEGMENT.matcher(name(file)).matches() || OTHER_FILES.contains(name(file)))
                .toList();
    }

    private static String name(Path file) {
        return file.getFileName().toString();
    }

    private Path current() {
        return root.get().resolve("current");
    }

    private static void syncUnlessGone(Path file) throws IOException {
        try {
            DurableFiles.sync(file);
        } catch (NoSuchFileException e) {
            // Ratis has renamed or purged it meanwhile.
        }
    }

    private static List<Path> list(Path directory) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.toList();
        }
    }
}
