package io.highwater.systemtests.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.storage.OfflineLogs;
import io.highwater.testkit.NodeProcess;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.zip.CRC32;

/** A summary of one replica's batches. CRC-32 is not the checksum inside a batch, so the two cannot cancel out. */
public record StoredLog(long sizeBytes, long checksum) {

    /** A topic's logs on a broker that is not running, by partition. */
    public static Map<Integer, StoredLog> of(NodeProcess broker, UUID topicId) throws IOException {
        Map<Integer, CRC32> checksums = new HashMap<>();
        Map<Integer, Long> sizes = new HashMap<>();
        OfflineLogs.forEachBatch(broker.dataDirectory(), (partition, batch) -> {
            if (partition.topicId().equals(topicId)) {
                sizes.merge(partition.index(), (long) batch.remaining(), Long::sum);
                checksums
                        .computeIfAbsent(partition.index(), index -> new CRC32())
                        .update(batch.duplicate());
            }
        });
        return sizes.keySet().stream()
                .collect(Collectors.toMap(
                        index -> index,
                        index -> new StoredLog(
                                sizes.get(index), checksums.get(index).getValue())));
    }

    /** Checks that all the brokers hold the same bytes of a topic, and returns how many. */
    public static long assertIdentical(List<NodeProcess> brokers, UUID topicId) throws IOException {
        Map<Integer, StoredLog> first = of(brokers.get(0), topicId);
        assertThat(first).isNotEmpty();
        for (NodeProcess other : brokers.subList(1, brokers.size())) {
            assertThat(of(other, topicId)).as("the logs of %s", other).isEqualTo(first);
        }
        return first.values().stream().mapToLong(StoredLog::sizeBytes).sum();
    }
}
