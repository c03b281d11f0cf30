package io.highwater.storage.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.highwater.storage.AbortedTransaction;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.record.internal.ControlRecordType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;

/** Filters one fetch as a consumer of committed records does, which remembers nothing from the fetch before. */
public final class CommittedReader {
    private CommittedReader() {}

    /** The transactional records that it delivers, each as {@code key=value}. */
    public static List<String> read(ByteBuffer batches, List<AbortedTransaction> aborted) {
        List<AbortedTransaction> ahead = new ArrayList<>(aborted);
        Set<Long> aborting = new HashSet<>();
        List<String> delivered = new ArrayList<>();
        for (RecordBatch batch :
                MemoryRecords.readableRecords(batches.duplicate()).batches()) {
            ahead.stream()
                    .filter(one -> one.firstOffset() <= batch.lastOffset())
                    .forEach(one -> aborting.add(one.producerId()));
            ahead.removeIf(one -> one.firstOffset() <= batch.lastOffset());
            if (batch.isControlBatch()) {
                if (ControlRecordType.parse(batch.iterator().next().key()) == ControlRecordType.ABORT) {
                    aborting.remove(batch.producerId());
                }
            } else if (batch.isTransactional() && !aborting.contains(batch.producerId())) {
                batch.forEach(record -> delivered.add(UTF_8.decode(record.key()) + "=" + UTF_8.decode(record.value())));
            }
        }
        return delivered;
    }
}
