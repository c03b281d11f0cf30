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
 * @param timeMillis when it was taken
 * @param metadata the broker's own copy of the whole image, if it has one
 */
public record Inventory(
        String clusterId,
        @Nullable UUID historyId,
        int brokerId,
        UUID directoryId,
        long timeMillis,
        @Nullable ChangeSet metadata,
        List<Log> logs) {

    /**
     * @param committedEpoch that of the last committed record, even if it has been deleted
     * @param epochs in order. They cover the offsets from the high watermark on, and the log's last
     */
    public record Log(
            PartitionId partition,
            boolean damaged,
            long highWatermark,
            int committedEpoch,
            long endOffset,
            List<Epoch> epochs) {
        public static final int NO_EPOCH = -1;

        public static Log empty(PartitionId partition) {
            return new Log(partition, false, 0, NO_EPOCH, 0, List.of());
        }

        public int lastEpoch() {
            return epochs.isEmpty() ? NO_EPOCH : epochs.get(epochs.size() - 1).epoch();
        }

        /** For an offset no lower than the high watermark. */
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
