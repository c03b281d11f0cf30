package io.highwater.systemtests.chaos;

import io.highwater.storage.OfflineLogs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.record.internal.DefaultRecordBatch;

/** One broker's copy of a partition, as the checksums of its stored batches, offsets and epochs included. */
record StoredReplica(String broker, List<Batch> batches) {
    record Batch(long baseOffset, int records, long checksum) {}

    /** The replicas of one topic on a stopped broker, by partition. */
    static List<StoredReplica> readAll(String broker, Path dataDirectory, UUID topicId) throws IOException {
        List<StoredReplica> replicas = Stream.generate(() -> new StoredReplica(broker, new ArrayList<>()))
                .limit(Shape.PARTITIONS)
                .toList();
        OfflineLogs.forEachBatch(dataDirectory, (partition, bytes) -> {
            if (!partition.topicId().equals(topicId)) {
                return;
            }
            CRC32C checksum = new CRC32C();
            checksum.update(bytes.duplicate());
            int records = bytes.getInt(bytes.position() + DefaultRecordBatch.RECORDS_COUNT_OFFSET);
            replicas.get(partition.index())
                    .batches()
                    .add(new Batch(bytes.getLong(bytes.position()), records, checksum.getValue()));
        });
        return replicas;
    }

    /** All replicas must hold the same bytes, and in them as many records as a consumer was given. */
    static List<Anomaly> compare(TopicPartition partition, List<StoredReplica> replicas, long recordsRead) {
        List<String> differences = new ArrayList<>();
        StoredReplica first = replicas.get(0);
        for (StoredReplica replica : replicas) {
            long records = replica.batches.stream().mapToLong(Batch::records).sum();
            if (records != recordsRead) {
                differences.add(
                        "%s holds %d records, but %d were read".formatted(replica.broker, records, recordsRead));
            }
            int batch = Arrays.mismatch(first.batches.toArray(), replica.batches.toArray());
            if (batch >= 0 && batch < Math.min(first.batches.size(), replica.batches.size())) {
                differences.add("%s and %s differ at offset %d"
                        .formatted(
                                first.broker,
                                replica.broker,
                                first.batches.get(batch).baseOffset()));
            }
        }
        return differences.stream()
                .map(difference -> new Anomaly(Anomaly.Kind.DIVERGED, "on " + partition, difference))
                .toList();
    }
}
