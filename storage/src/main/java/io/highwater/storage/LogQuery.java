package io.highwater.storage;

import io.highwater.metadata.ErrorCode;
import io.highwater.metadata.Refusal;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One read or search. It is answered from the tail if it can be, and otherwise on the read executor. */
final class LogQuery {
    private static final Logger LOG = LoggerFactory.getLogger(LogQuery.class);

    private interface DiskWork<T> {
        T run() throws IOException;
    }

    private final Shard shard;
    private final Shard.Shared shared;
    private final ShardLog log;
    private final int generation;
    private final long tailStart;

    LogQuery(Shard shard, ShardLog log) {
        this.shard = shard;
        this.log = log;
        shared = shard.shared;
        generation = log.generation();
        tailStart = log.recent.startOffset(log.endOffset());
    }

    void read(long fromOffset, long endOffset, int maxBytes, boolean atLeastOne, Outcome<Batches> outcome) {
        if (!log.isSteady()) {
            outcome.refused(overtaken());
        } else if (fromOffset < log.startOffset() || fromOffset > log.endOffset()) {
            outcome.refused(log.refusal(
                    ErrorCode.OFFSET_OUT_OF_RANGE,
                    "runs from offset " + log.startOffset() + " to " + log.endOffset() + ", without " + fromOffset));
        } else if (fromOffset >= endOffset || (maxBytes < BatchFormat.HEADER_BYTES && !atLeastOne)) {
            outcome.succeeded(SharedBatches.none(fromOffset));
        } else if (fromOffset < tailStart) {
            fromDisk(
                    () -> shared.reader().read(log.stored, fromOffset, endOffset, maxBytes, atLeastOne),
                    Batches::release,
                    outcome);
        } else {
            SharedBatches batches = log.recent.read(fromOffset, endOffset, maxBytes, atLeastOne);
            outcome.succeeded(pinsTooMuch(batches) ? batches.compacted(shared.pool()) : batches);
        }
    }

    private boolean pinsTooMuch(SharedBatches batches) {
        if (!shared.pool().isStrained()) {
            return false;
        }
        long pinnedBytes = batches.chunks().stream()
                .mapToLong(chunk -> chunk.bytes().capacity())
                .sum();
        return pinnedBytes > 4L * batches.sizeBytes();
    }

    void findByTimestamp(long timestamp, long endOffset, Outcome<Optional<TimedOffset>> outcome) {
        Change.Append candidate = log.recent.upTo(endOffset).stream()
                .filter(batch -> batch.maxTimestamp() >= timestamp)
                .findFirst()
                .orElse(null);
        search(candidate, endOffset, outcome, files -> timestamp);
    }

    void findMaxTimestamp(long endOffset, Outcome<Optional<TimedOffset>> outcome) {
        Change.Append candidate = log.recent.upTo(endOffset).stream()
                .reduce((best, batch) -> batch.maxTimestamp() > best.maxTimestamp() ? batch : best)
                .orElse(null);
        long inTail = candidate == null ? BatchFormat.NO_TIMESTAMP : candidate.maxTimestamp();
        search(candidate, endOffset, outcome, files -> Math.max(inTail, files.maxTimestamp()));
    }

    private interface Target {
        long timestamp(TimestampSearch files) throws IOException;
    }

    /** Looks in the files, and failing that in the tail's candidate. */
    private void search(
            Change.@Nullable Append candidate, long endOffset, Outcome<Optional<TimedOffset>> outcome, Target target) {
        if (!log.isSteady()) {
            outcome.refused(overtaken());
            return;
        }
        long filesEnd = Math.min(endOffset, tailStart);
        if (candidate != null) {
            candidate.chunk().retain();
        }
        DiskWork<Optional<TimedOffset>> work = () -> {
            try {
                TimestampSearch files = new TimestampSearch(shared.reader(), log.stored, filesEnd);
                long timestamp = target.timestamp(files);
                Optional<TimedOffset> found = files.firstAtOrAfter(timestamp);
                return found.isPresent() || candidate == null
                        ? found
                        : TimestampSearch.inBatch(candidate.bytes(), timestamp);
            } finally {
                if (candidate != null) {
                    candidate.chunk().release();
                }
            }
        };
        if (filesEnd > log.startOffset() || (candidate != null && BatchValidator.isExpensive(candidate.bytes()))) {
            fromDisk(work, found -> {}, outcome);
        } else {
            attempt(work, found -> {}, outcome).run();
        }
    }

    private <T> void fromDisk(DiskWork<T> work, Consumer<T> discard, Outcome<T> outcome) {
        shared.status().post(shared.reads(), () -> shard.post(attempt(work, discard, outcome)));
    }

    /** Does the work on this thread, and returns the answer for the loop to give. */
    private <T> Runnable attempt(DiskWork<T> work, Consumer<T> discard, Outcome<T> outcome) {
        try {
            T result = work.run();
            return () -> {
                if (log.generation() == generation) {
                    outcome.succeeded(result);
                } else {
                    discard.accept(result);
                    outcome.refused(overtaken());
                }
            };
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            return () -> failed(e, outcome);
        }
    }

    private void failed(Throwable cause, Outcome<?> outcome) {
        // Files that were being cut or removed under the reader prove nothing.
        if (log.generation() != generation) {
            outcome.refused(overtaken());
            return;
        }
        if (cause instanceof ChunkPool.Exhausted) {
            outcome.refused(log.refusal(
                    ErrorCode.KAFKA_STORAGE_ERROR,
                    "has a large batch here, and other readers hold the memory for those; try again"));
            return;
        }
        if (!log.damaged()) {
            LOG.error("Cannot read the log of {}", log.partition(), cause);
        }
        if (cause instanceof DamagedBytes damage) {
            log.foundDamageFrom(damage.offset());
        }
        outcome.refused(
                log.refusal(ErrorCode.KAFKA_STORAGE_ERROR, "cannot be read on this broker; its own log says why"));
    }

    private Refusal overtaken() {
        return log.refusal(ErrorCode.NOT_LEADER_OR_FOLLOWER, "was truncated or deleted");
    }
}
