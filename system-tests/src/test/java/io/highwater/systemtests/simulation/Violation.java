package io.highwater.systemtests.simulation;

import io.highwater.metadata.PartitionId;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The cluster broke a promise. */
final class Violation extends AssertionError {
    private static final long serialVersionUID = 1L;

    private final transient @Nullable PartitionId partition;

    Violation(@Nullable PartitionId partition, String format, Object... values) {
        super((partition == null ? "" : Trace.name(partition) + ": ") + String.format(Locale.ROOT, format, values));
        this.partition = partition;
    }

    @Nullable
    PartitionId partition() {
        return partition;
    }
}
