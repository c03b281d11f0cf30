package io.highwater.broker.node;

import io.highwater.broker.loop.DiskUsage;
import io.highwater.broker.replication.ReplicaShard;
import io.highwater.kit.DaemonThreads;
import io.highwater.metadata.PartitionId;
import java.io.File;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/** Measures what the replicas take of the data directory. The file system is asked on a thread of its own. */
final class DataDirectory {
    private final File directory;
    private final Shards shards;
    private final Executor thread = Executors.newSingleThreadExecutor(new DaemonThreads("disk-usage"));

    DataDirectory(BrokerSettings settings, Shards shards) {
        this.directory = Path.of(Objects.requireNonNull(settings.dataDir()))
                .toAbsolutePath()
                .normalize()
                .toFile();
        this.shards = shards;
    }

    CompletableFuture<DiskUsage> usage() {
        return shards.ask(ReplicaShard::sizes).thenApplyAsync(this::usage, thread);
    }

    private DiskUsage usage(List<Map<PartitionId, Long>> byShard) {
        Map<PartitionId, Long> sizes = new HashMap<>();
        byShard.forEach(sizes::putAll);
        return new DiskUsage(directory.getPath(), directory.getTotalSpace(), directory.getUsableSpace(), sizes);
    }
}
