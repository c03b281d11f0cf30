package io.highwater.controller.quorum;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.server.RaftServerConfigKeys.LeaderElection;
import org.apache.ratis.server.RaftServerConfigKeys.Log;
import org.apache.ratis.server.RaftServerConfigKeys.Rpc;
import org.apache.ratis.server.RaftServerConfigKeys.Snapshot;
import org.apache.ratis.util.SizeInBytes;
import org.apache.ratis.util.TimeDuration;

/** Where Ratis's defaults, made for large data stores, do not suit a controller. */
final class RaftOptions {
    static final int MAX_ENTRY_BYTES = 8 << 20;

    private static final TimeDuration NEVER = TimeDuration.valueOf(3650, TimeUnit.DAYS);

    private RaftOptions() {}

    static RaftProperties of(QuorumSettings settings, Path storage) {
        RaftProperties properties = new RaftProperties();
        RaftServerConfigKeys.setStorageDir(properties, List.of(storage.toFile()));
        elections(properties, settings);
        log(properties);
        return properties;
    }

    private static void elections(RaftProperties properties, QuorumSettings settings) {
        long timeoutMillis = settings.electionTimeout().toMillis();
        boolean alone = settings.others().isEmpty();
        Rpc.setTimeoutMin(properties, millis(timeoutMillis));
        Rpc.setTimeoutMax(properties, millis(2 * timeoutMillis));
        Rpc.setSleepTime(properties, millis(50));
        if (alone) {
            Rpc.setFirstElectionTimeoutMin(properties, millis(10));
            Rpc.setFirstElectionTimeoutMax(properties, millis(20));
        }
        // This is both how long a leader that lost its majority stays out of elections, where the default of 10 s
        // can leave the only complete log unelectable, and the pause after which a leader steps down.
        LeaderElection.setLeaderStepDownWaitTime(properties, alone ? NEVER : millis(2 * timeoutMillis));
        // Ratis would close itself after a pause of a minute. Terms make a pause harmless, and laptops sleep.
        RaftServerConfigKeys.setCloseThreshold(properties, NEVER);
        RaftServerConfigKeys.setStagingTimeout(properties, millis(10_000));
    }

    private static void log(RaftProperties properties) {
        Log.Appender.setBufferByteLimit(properties, SizeInBytes.valueOf(MAX_ENTRY_BYTES));
        Log.setWriteBufferSize(properties, SizeInBytes.valueOf(MAX_ENTRY_BYTES + 1024));
        Log.Appender.setSnapshotChunkSizeMax(properties, SizeInBytes.ONE_MB);
        // Only whole segments are purged, and the open one is held in memory.
        Log.setSegmentSizeMax(properties, SizeInBytes.valueOf(256 << 10));
        Log.setPreallocatedSize(properties, SizeInBytes.valueOf(256 << 10));
        Log.setSegmentCacheNumMax(properties, 2);
        // Recording each commit index would cost a second entry and sync.
        Log.setLogMetadataEnabled(properties, false);
        // A controller that is away must not hold the log back. It gets a snapshot.
        Log.setPurgeUptoSnapshotIndex(properties, true);
        Log.setPurgeGap(properties, 1);
        // Ratis asks after every entry, and is told of a snapshot once one has been finished in the background.
        Snapshot.setAutoTriggerEnabled(properties, true);
        Snapshot.setAutoTriggerThreshold(properties, 1);
        Snapshot.setRetentionFileNum(properties, 2);
    }

    private static TimeDuration millis(long millis) {
        return TimeDuration.valueOf(millis, TimeUnit.MILLISECONDS);
    }
}
