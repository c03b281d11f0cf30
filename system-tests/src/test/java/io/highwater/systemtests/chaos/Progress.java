package io.highwater.systemtests.chaos;

import java.util.Optional;

/**
 * How far a partition had come when the faults ended.
 *
 * @param read by the live consumer that was furthest behind
 */
record Progress(int partition, long acknowledged, long read) {
    private static final int LEAST_PERCENT = 20;

    /** A cluster that takes nothing loses nothing, so a run passes only if it did a fair part of the offered work. */
    Optional<String> shortfall(long offered) {
        long least = Math.max(1, offered * LEAST_PERCENT / 100);
        return Math.min(acknowledged, read) >= least
                ? Optional.empty()
                : Optional.of(
                        "too little work on partition %d: under faults, %d records were acknowledged and %d read, where %d are needed"
                                .formatted(partition, acknowledged, read, least));
    }
}
