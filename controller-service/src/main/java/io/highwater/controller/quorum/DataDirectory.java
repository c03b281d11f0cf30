package io.highwater.controller.quorum;

import io.highwater.kit.DurableFiles;
import io.highwater.metadata.ChangeSet;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A controller's locked data directory, and the file in it that says whose it is. */
final class DataDirectory implements AutoCloseable {
    private static final String FORMAT = "1";
    private static final String BROKER_FILE = "store.properties";
    static final String START_AGAIN = " Restore the directory. If the other controllers are intact, you can"
            + " empty it instead: this one then copies their data.";

    private final Path root;
    private final Path identityFile;
    private final FileChannel lock;
    private volatile @Nullable ChangeSet restored;
    private volatile Introduction identity;

    DataDirectory(QuorumSettings settings) throws IOException {
        root = settings.dataDir();
        identityFile = root.resolve("controller.properties");
        if (Files.exists(root.resolve(BROKER_FILE)) && !Files.exists(identityFile)) {
            throw new CannotStart(
                    root + " belongs to a broker, as its " + BROKER_FILE + " shows. Check highwater.data-dir.");
        }
        lock = lock(root);
        try {
            restored = RestoredMetadata.read(root, settings.clusterId());
            identity = Files.exists(identityFile) ? read(settings) : create(settings);
            if (restored != null && identity.founders().isEmpty()) {
                // Alone, so that no controller without the restored metadata can write the first entry.
                join(List.of(identity.member()));
            }
        } catch (IOException e) {
            lock.close();
            throw e;
        }
    }

    Introduction identity() {
        return identity;
    }

    @Nullable
    ChangeSet restored() {
        return restored;
    }

    void discardRestored() throws IOException {
        RestoredMetadata.discard(root);
        restored = null;
    }

    Path raft() {
        return root.resolve("raft");
    }

    /** The group's own directory, once there is a group. */
    Path log() {
        return log(identity);
    }

    Path database() {
        return root.resolve("database");
    }

    Path snapshotDraft() {
        return root.resolve("snapshot.tmp");
    }

    /** Binds this directory to a group, for good. */
    void join(List<Member> founders) throws IOException {
        Introduction joined = new Introduction(identity.clusterId(), identity.member(), founders);
        Files.createDirectories(log(joined));
        new RaftFiles(() -> log(joined)).format();
        DurableFiles.sync(raft());
        identity = write(joined);
    }

    private Path log(Introduction of) {
        return raft().resolve(of.groupId().toString());
    }

    private static FileChannel lock(Path root) throws IOException {
        FileChannel channel;
        try {
            Files.createDirectories(root);
            channel = FileChannel.open(root.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        } catch (IOException e) {
            throw new CannotStart("Cannot write to " + root + " (" + e + "). Check highwater.data-dir.", e);
        }
        if (!tryLock(channel)) {
            channel.close();
            throw new CannotStart("Another process is using " + root + ". Stop it, or change highwater.data-dir.");
        }
        return channel;
    }

    private static boolean tryLock(FileChannel channel) throws IOException {
        try {
            return channel.tryLock() != null;
        } catch (OverlappingFileLockException e) {
            return false;
        }
    }

    private Introduction create(QuorumSettings settings) throws IOException {
        if (Files.exists(raft())) {
            throw new CannotStart(root + " has a Raft log but no " + identityFile.getFileName() + "." + START_AGAIN);
        }
        if (root.getParent() != null) {
            DurableFiles.sync(root.getParent());
        }
        return write(
                new Introduction(settings.clusterId(), new Member(settings.nodeId(), UUID.randomUUID()), List.of()));
    }

    private Introduction read(QuorumSettings settings) throws IOException {
        Introduction stored = parse();
        if (!stored.clusterId().equals(settings.clusterId())) {
            throw new CannotStart(root + " belongs to cluster " + stored.clusterId() + ", but the credentials are for "
                    + settings.clusterId() + ". Check highwater.credentials-file and highwater.data-dir.");
        }
        if (stored.member().nodeId() != settings.nodeId()) {
            throw new CannotStart(
                    root + " belongs to controller " + stored.member().nodeId() + ", not " + settings.nodeId()
                            + ". Check highwater.node-id and highwater.data-dir.");
        }
        // Starting an empty log under the old identity could cast a second vote in one election.
        Path vote = new RaftFiles(() -> log(stored)).termAndVote();
        if (!stored.founders().isEmpty() && !Files.exists(vote)) {
            throw new CannotStart("The Raft log's file " + vote + " is missing." + START_AGAIN);
        }
        return stored;
    }

    private Introduction parse() throws IOException {
        Properties file = new Properties();
        try (InputStream in = Files.newInputStream(identityFile)) {
            file.load(in);
            String format = file.getProperty("format", FORMAT);
            if (!format.equals(FORMAT)) {
                throw new CannotStart(root + " has format version " + format + ", but this release reads only " + FORMAT
                        + ". Run the release that wrote it.");
            }
            List<Member> founders = Stream.of(file.getProperty("founders", "?").split(",", -1))
                    .filter(founder -> !founder.isEmpty())
                    .map(Member::parse)
                    .toList();
            return new Introduction(
                    file.getProperty("cluster-id", ""), Member.parse(file.getProperty("member", "")), founders);
        } catch (IllegalArgumentException e) {
            throw new CannotStart(identityFile + " is damaged." + START_AGAIN, e);
        }
    }

    private Introduction write(Introduction content) throws IOException {
        Properties file = new Properties();
        file.setProperty("format", FORMAT);
        file.setProperty("cluster-id", content.clusterId());
        file.setProperty("member", content.member().toString());
        file.setProperty(
                "founders", content.founders().stream().map(Member::toString).collect(Collectors.joining(",")));
        Path draft = root.resolve("controller.properties.tmp");
        try (OutputStream out = Files.newOutputStream(draft)) {
            file.store(out, "This controller's identity. Do not edit or copy it.");
        }
        DurableFiles.publish(draft, identityFile);
        return content;
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }
}
