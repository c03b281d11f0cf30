package io.highwater.controller.active;

import io.highwater.controller.rules.ActiveController;
import io.highwater.controller.rules.Entries;
import io.highwater.kit.controller.Updates;
import io.highwater.metadata.Change;
import io.highwater.metadata.ChangeSet;
import io.highwater.metadata.ClusterImage;
import java.time.Duration;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The stream of committed changes that brokers follow. A waiting poll is a future, and holds no thread. */
public final class ChangeFeed {
    private static final int KEPT_SETS = 1000;
    private static final int KEPT_WEIGHT = 50_000;

    private final int controllerId;
    /** By base version. Standbys keep these too, so that a failover does not send every broker a whole image. */
    private final NavigableMap<Long, ChangeSet> recent = new TreeMap<>();

    private final Set<Poll> waiting = ConcurrentHashMap.newKeySet();
    private long recentWeight;
    private volatile @Nullable Supplier<ClusterImage> images;

    public ChangeFeed(int controllerId) {
        this.controllerId = controllerId;
    }

    public void committed(ChangeSet set) {
        synchronized (this) {
            if (!recent.isEmpty() && recent.lastEntry().getValue().version() != set.baseVersion()) {
                recent.clear();
                recentWeight = 0;
            }
            recent.put(set.baseVersion(), set);
            recentWeight += Entries.weight(set.changes());
            while (recent.size() > KEPT_SETS || (recentWeight > KEPT_WEIGHT && recent.size() > 1)) {
                recentWeight -=
                        Entries.weight(recent.pollFirstEntry().getValue().changes());
            }
        }
        wake();
    }

    /** Whether this controller is the active one, of a cluster that has been formed. */
    public boolean serving() {
        Supplier<ClusterImage> source = images;
        return source != null && source.get().identity() != null;
    }

    /** What follows a version, as soon as there is any or the wait is over. Only the active controller answers. */
    public CompletableFuture<Updates> poll(long afterVersion, Duration wait) {
        // Waits before it looks, so that no commit falls between the two.
        CompletableFuture<Void> changed = new CompletableFuture<>();
        Poll poll = new Poll(changed);
        waiting.add(poll);
        changed.whenComplete((done, failure) -> waiting.remove(poll));
        if (wait.isZero() || !serving() || behind(afterVersion)) {
            changed.complete(null);
        }
        return changed.completeOnTimeout(null, wait.toMillis(), TimeUnit.MILLISECONDS)
                .thenApply(done -> updates(afterVersion));
    }

    void serve(Supplier<ClusterImage> source) {
        images = source;
    }

    void suspend() {
        images = null;
        wake();
    }

    private void wake() {
        List.copyOf(waiting).forEach(poll -> poll.changed.complete(null));
    }

    private synchronized boolean behind(long version) {
        Supplier<ClusterImage> source = images;
        return recent.containsKey(version) || (source != null && source.get().version() > version);
    }

    private synchronized Updates updates(long afterVersion) {
        Supplier<ClusterImage> source = images;
        ClusterImage image = source == null ? ClusterImage.EMPTY : source.get();
        Change.ClusterFormed identity = image.identity();
        if (identity == null) {
            throw ActiveController.notActive();
        }
        List<ChangeSet> sets = List.of();
        // After a snapshot from another controller, the recent sets may end short of the image.
        if (afterVersion > 0
                && recent.containsKey(afterVersion)
                && recent.lastEntry().getValue().version() >= image.version()) {
            sets = List.copyOf(recent.tailMap(afterVersion).values());
        } else if (afterVersion < image.version()) {
            sets = List.of(image.asChangeSet(System.currentTimeMillis()));
        }
        return new Updates(controllerId, identity.historyId(), sets);
    }

    private record Poll(CompletableFuture<Void> changed) {}
}
