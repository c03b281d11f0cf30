package io.highwater.broker.loop;

import io.highwater.metadata.PartitionId;
import java.util.Map;

/**
 * A broker's data directory at one moment.
 *
 * @param totalBytes of the volume that it is on
 * @param replicaBytes what each replica's segments hold
 */
public record DiskUsage(String directory, long totalBytes, long usableBytes, Map<PartitionId, Long> replicaBytes) {}
