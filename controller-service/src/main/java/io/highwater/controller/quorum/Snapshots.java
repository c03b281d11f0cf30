package io.highwater.controller.quorum;

import io.highwater.controller.store.MetadataStore;
import io.highwater.kit.DurableFiles;
import io.highwater.metadata.ClusterImage;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.apache.ratis.io.MD5Hash;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.server.storage.FileInfo;
import org.apache.ratis.statemachine.impl.SimpleStateMachineStorage;
import org.apache.ratis.statemachine.impl.SingleFileSnapshotInfo;
import org.apache.ratis.util.MD5FileUtil;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes snapshots of the database in the background, so that applying entries never waits for one. */
final class Snapshots {
    private static final Logger LOG = LoggerFactory.getLogger(Snapshots.class);

    /** A few huge entries take as long to replay as many small ones. */
    private static final int WEIGHT_PER_ENTRY = 100;

    private final SimpleStateMachineStorage storage;
    private final MetadataStore store;
    private final Path draft;
    private final int everyEntries;
    private CompletableFuture<?> running = CompletableFuture.completedFuture(null);
    private long weightSinceLast;
    private long reportedIndex = RaftLog.INVALID_LOG_INDEX;

    Snapshots(SimpleStateMachineStorage storage, MetadataStore store, Path draft, int everyEntries) {
        this.storage = storage;
        this.store = store;
        this.draft = draft;
        this.everyEntries = everyEntries;
    }

    /** Follows each entry, once the store has been handed its changes. */
    void applied(TermIndex position, int weight) {
        weightSinceLast += WEIGHT_PER_ENTRY + weight;
        if (weightSinceLast >= (long) everyEntries * WEIGHT_PER_ENTRY && running.isDone()) {
            weightSinceLast = 0;
            running = store.export(draft, () -> publish(position)).whenComplete((done, failure) -> {
                if (failure != null) {
                    LOG.warn("No snapshot could be taken, so the Raft log is kept until the next", failure);
                }
            });
        }
    }

    /** The index up to which the log may now be purged, if that has risen since the last call. */
    long newlyFinished(long appliedIndex) {
        SingleFileSnapshotInfo latest = storage.getLatestSnapshot();
        if (latest == null || latest.getIndex() <= reportedIndex || latest.getIndex() > appliedIndex) {
            return RaftLog.INVALID_LOG_INDEX;
        }
        reportedIndex = latest.getIndex();
        return reportedIndex;
    }

    /** Loads a snapshot into the store, and gives its image. */
    ClusterImage restore(SingleFileSnapshotInfo snapshot) throws IOException {
        Path file = snapshot.getFile().getPath();
        MD5Hash digest = MD5FileUtil.computeMd5ForFile(file.toFile());
        // A crash can leave a whole snapshot without its checksum file. The file's own gzip CRC covers that case.
        if (snapshot.hasMd5() && !digest.equals(snapshot.getFile().getFileDigest())) {
            throw new CannotStart("The snapshot " + file + " is damaged." + DataDirectory.START_AGAIN);
        }
        // Ratis does not sync a snapshot that it received.
        Path directory = Objects.requireNonNull(file.getParent());
        DurableFiles.sync(file);
        DurableFiles.sync(directory);
        DurableFiles.sync(Objects.requireNonNull(directory.getParent()));
        weightSinceLast = 0;
        return store.restore(file);
    }

    private void publish(TermIndex position) {
        File file = storage.getSnapshotFile(position.getTerm(), position.getIndex());
        try {
            MD5Hash digest = MD5FileUtil.computeMd5ForFile(draft.toFile());
            // The checksum comes second, because Ratis deletes one that it finds without its snapshot.
            DurableFiles.publish(draft, file.toPath());
            MD5FileUtil.saveMD5File(file, digest);
            DurableFiles.sync(file.getParentFile().toPath());
            storage.updateLatestSnapshot(new SingleFileSnapshotInfo(new FileInfo(file.toPath(), digest), position));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
