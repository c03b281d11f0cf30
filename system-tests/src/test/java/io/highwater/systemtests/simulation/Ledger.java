package io.highwater.systemtests.simulation;

import io.highwater.metadata.PartitionId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What became of a partition's transactional records, going by its committed batches alone. */
record Ledger(List<String> committed, List<String> aborted, List<String> open) {
    private static final String COMMIT_KEY = "\0\0\0\1";

    static Ledger of(Cluster cluster, PartitionId partition) {
        Ledger ledger = new Ledger(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        Map<Long, List<String>> open = new LinkedHashMap<>();
        for (History.Entry entry : cluster.invariants.history(partition).committed()) {
            Batch batch = entry.batch;
            if (batch.producerId() == Batch.NO_PRODUCER) {
                continue;
            }
            String key = batch.keyed().get(0).key();
            List<String> records = open.computeIfAbsent(batch.producerId(), id -> new ArrayList<>());
            if (batch.marker()) {
                (key.equals(COMMIT_KEY) ? ledger.committed : ledger.aborted).addAll(records);
                records.clear();
            } else {
                records.add(key);
            }
        }
        open.values().forEach(ledger.open::addAll);
        return ledger;
    }
}
