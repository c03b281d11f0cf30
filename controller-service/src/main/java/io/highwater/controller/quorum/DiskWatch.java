package io.highwater.controller.quorum;

import java.io.IOException;
import java.time.Duration;
import org.apache.ratis.server.raftlog.RaftLog;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A leader whose disk hangs commits nothing, but its heartbeats keep the others from electing. This deposes it. */
final class DiskWatch {
    private static final Logger LOG = LoggerFactory.getLogger(DiskWatch.class);
    private static final int ELECTION_TIMEOUTS = 10;

    private final Group group;
    private final Duration patience;
    private long syncedIndex = RaftLog.INVALID_LOG_INDEX;
    private long progressNanos = System.nanoTime();

    DiskWatch(Group group, Duration electionTimeout) {
        this.group = group;
        this.patience = electionTimeout.multipliedBy(ELECTION_TIMEOUTS);
    }

    void check() throws IOException {
        long now = System.nanoTime();
        long synced = group.syncedIndex();
        if (synced != syncedIndex || !group.leadsWithUnsyncedEntries()) {
            syncedIndex = synced;
            progressNanos = now;
        } else if (now - progressNanos > patience.toNanos() && group.members().size() > 1) {
            progressNanos = now;
            group.stepDown(patience);
            LOG.warn("The Raft log has not been synced for {} ms. Another controller is to lead", patience.toMillis());
        }
    }
}
