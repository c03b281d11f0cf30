package io.highwater.storage;

import static io.highwater.storage.SimulatedStore.A;

import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;

/** A broker whose log A rolls after a second, is compacted whenever it is dirty, and keeps tombstones for an hour. */
abstract class CompactedStore {
    static final long MINUTE = 60_000;
    static final long HOUR = 60 * MINUTE;
    static final LogSettings EAGER = compacted(0, Long.MAX_VALUE, 0);

    final SimulatedStore broker = new SimulatedStore(1);

    static LogSettings compacted(long minLagMillis, long maxLagMillis, double minDirtyRatio) {
        return LogSettings.KEEP_ALL
                .withSegmentMillis(1_000, 0)
                .withCompaction(new LogSettings.Compaction(HOUR, minLagMillis, maxLagMillis, minDirtyRatio));
    }

    @BeforeEach
    void start() throws IOException {
        broker.start().log(A).configure(EAGER);
    }

    /** Each record as a batch of its own. */
    void putEach(String... records) {
        for (String record : records) {
            broker.put(A, record);
        }
    }

    void commitAndCompact() {
        broker.commit(A);
        broker.idle();
    }
}
