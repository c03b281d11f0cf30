package io.highwater.metadata.backup;

import io.highwater.metadata.ChangeSet;
import io.highwater.metadata.PartitionId;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What a stopped broker's directory holds.
 *
 * @param historyId null if the broker has never registered
 * @param metadata the broker's own copy of the whole image, if it has one
 */
public record Inventory(
        String clusterId,
        @Nullable UUID historyId,
        int brokerId,
        UUID directoryId,
        @Nullable ChangeSet metadata,
        List<Log> logs) {

    /** @param epochs in order, from that of the last committed record to the end of the log */
    public record Log(PartitionId partition, boolean damaged, long highWatermark, long endOffset, List<Epoch> epochs) {
        public static final int NO_EPOCH = -1;

        public int lastEpoch() {
            return epochs.isEmpty() ? NO_EPOCH : epochs.get(epochs.size() - 1).epoch();
        }

        /** For an offset no lower than the last committed one. */
        public int epochAt(long offset) {
            return epochs.stream()
                    .filter(run -> offset < run.endOffset())
                    .mapToInt(Epoch::epoch)
                    .findFirst()
                    .orElse(NO_EPOCH);
        }
    }

    /** The records of one leader epoch end before this offset. */
    public record Epoch(int epoch, long endOffset) {}
}
