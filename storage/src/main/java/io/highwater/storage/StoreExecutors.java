package io.highwater.storage;

import java.util.List;
import java.util.concurrent.Executor;

/**
 * Where a store's work runs. Each queues its tasks and never runs one inside {@code execute}. Tasks wait for the disk
 * but never for each other, so one thread may serve them all, as it does in a simulation.
 *
 * @param loops one for each shard; each runs its tasks in order, one at a time
 * @param journal one thread, used for nothing else
 * @param segments one thread
 * @param reads as many threads as may read from the disk at once; compaction and the scrub each take short turns on one
 */
public record StoreExecutors(List<? extends Executor> loops, Executor journal, Executor segments, Executor reads) {}
