package io.highwater.controller.quorum;

import io.highwater.controller.rules.Entries;
import io.highwater.controller.store.MetadataStore;
import io.highwater.metadata.ChangeSet;
import io.highwater.metadata.ClusterImage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.StateMachineStorage;
import org.apache.ratis.statemachine.TransactionContext;
import org.apache.ratis.statemachine.impl.BaseStateMachine;
import org.apache.ratis.statemachine.impl.SimpleStateMachineStorage;
import org.apache.ratis.statemachine.impl.SingleFileSnapshotInfo;
import org.apache.ratis.util.LifeCycle;

/** Applies committed entries to the image at once, and to the database behind it. */
final class MetadataStateMachine extends BaseStateMachine {
    static final String APPLIED = "applied";

    private final SimpleStateMachineStorage storage = new SimpleStateMachineStorage();
    private final MetadataStore store;
    private final RaftFiles files;
    private final Snapshots snapshots;
    private final Consumer<ChangeSet> onCommit;
    private final Consumer<Throwable> onFailure;
    private volatile ClusterImage image = ClusterImage.EMPTY;
    private volatile LifeCycle.State state = LifeCycle.State.NEW;

    MetadataStateMachine(
            MetadataStore store,
            RaftFiles files,
            Path snapshotDraft,
            int snapshotEveryEntries,
            Consumer<ChangeSet> onCommit,
            Consumer<Throwable> onFailure) {
        this.store = store;
        this.files = files;
        this.snapshots = new Snapshots(storage, store, snapshotDraft, snapshotEveryEntries);
        this.onCommit = onCommit;
        this.onFailure = onFailure;
    }

    ClusterImage image() {
        return image;
    }

    @Override
    public void initialize(RaftServer server, RaftGroupId group, RaftStorage raftStorage) throws IOException {
        super.initialize(server, group, raftStorage);
        storage.init(raftStorage);
        reinitialize();
        SingleFileSnapshotInfo snapshot = storage.getLatestSnapshot();
        files.recover(snapshot == null ? RaftLog.INVALID_LOG_INDEX : snapshot.getIndex());
    }

    /** Ratis calls this on its log's thread, and counts no entry as stored before it has succeeded. */
    @Override
    public CompletableFuture<Void> flush(long logIndex) {
        try {
            files.syncChanges();
            return CompletableFuture.completedFuture(null);
        } catch (IOException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** Ratis calls this before it puts a snapshot from the leader in place. */
    @Override
    public void pause() {
        try {
            files.syncReceivedSnapshot();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        state = LifeCycle.State.PAUSED;
    }

    @Override
    public void reinitialize() throws IOException {
        SingleFileSnapshotInfo snapshot = storage.loadLatestSnapshot();
        if (snapshot == null) {
            store.startEmpty();
        } else {
            image = snapshots.restore(snapshot);
            setLastAppliedTermIndex(snapshot.getTermIndex());
        }
        state = LifeCycle.State.RUNNING;
    }

    @Override
    public CompletableFuture<Message> applyTransaction(TransactionContext transaction) {
        LogEntryProto entry = transaction.getLogEntry();
        try {
            ChangeSet set = EntryFormat.decode(entry.getStateMachineLogEntry().getLogData());
            boolean fits = set.baseVersion() == image.version();
            ClusterImage next = Entries.apply(image, set);
            if (next.version() != image.version()) {
                onCommit.accept(set);
                ClusterImage before = image;
                image = next;
                store.apply(entry.getIndex(), set, before);
            }
            updateLastAppliedTermIndex(entry.getTerm(), entry.getIndex());
            snapshots.applied(TermIndex.valueOf(entry), Entries.weight(set.changes()));
            return CompletableFuture.completedFuture(Message.valueOf(fits ? APPLIED : "outdated"));
        } catch (RuntimeException e) {
            // Going on without this entry would leave this controller with other metadata than the rest.
            state = LifeCycle.State.EXCEPTION;
            onFailure.accept(e);
            throw e;
        }
    }

    @Override
    public long takeSnapshot() {
        return snapshots.newlyFinished(getLastAppliedTermIndex().getIndex());
    }

    @Override
    public void notifyLogFailed(Throwable cause, LogEntryProto entry) {
        onFailure.accept(new IOException("The Raft log cannot be written: " + cause, cause));
    }

    @Override
    public LifeCycle.State getLifeCycleState() {
        return state;
    }

    @Override
    public StateMachineStorage getStateMachineStorage() {
        return storage;
    }
}
