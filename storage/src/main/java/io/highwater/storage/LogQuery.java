package io.highwater.storage;

import io.highwater.metadata.refusal.ErrorCode;
import io.highwater.metadata.refusal.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One read or search. It is answered from the tail if it can be, and otherwise on the read executor. */
final class LogQuery {
    private static final Logger LOG = LoggerFactory.getLogger(LogQuery.class);

    /** Retention was quicker than the read. The loop has heard of that by the time that it answers. */
    private static final class Deleted extends IOException {
        private static final long serialVersionUID = 1;

        final long offset;

        Deleted(long offset) {
            this.offset = offset;
        }
    }

    private final Shard shard;
    private final Shard.Shared shared;
    private final ShardLog log;
    private final int generation;
    private final long startOffset;
    private final long tailStart;

    LogQuery(Shard shard, ShardLog log) {
        this.shard = shard;
        this.log = log;
        shared = shard.shared;
        generation = log.generation();
        startOffset = log.startOffset();
        tailStart = log.recent.startOffset(log.endOffset());
    }

    void read(
            long fromOffset,
            long endOffset,
            int maxBytes,
            boolean atLeastOne,
            boolean withAborts,
            Outcome<Batches> outcome) {
        List<AbortedTransaction> recentAborts = withAborts ? log.recent.aborts() : List.of();
        if (!log.isSteady()) {
            outcome.refused(overtaken());
        } else if (fromOffset < startOffset || fromOffset > log.endOffset()) {
            outcome.refused(outOfRange(fromOffset));
        } else if (fromOffset >= endOffset || (maxBytes < BatchFormat.HEADER_BYTES && !atLeastOne)) {
            outcome.succeeded(SharedBatches.none(fromOffset));
        } else if (fromOffset < tailStart) {
            Extent.Reading<Batches> work = files -> {
                if (fromOffset < files.segmentHolding(fromOffset).baseOffset()) {
                    throw new Deleted(fromOffset);
                }
                Batches batches = shared.reader().read(log.stored, files, fromOffset, endOffset, maxBytes, atLeastOne);
                return withAborts ? withStoredAborts(batches, fromOffset, files, recentAborts) : batches;
            };
            fromDisk(work, Batches::release, () -> {}, outcome);
        } else {
            SharedBatches batches = log.recent.read(fromOffset, endOffset, maxBytes, atLeastOne);
            if (batches.holdLargeChunk() && !shared.pool().lendsLarge()) {
                batches.release();
                outcome.refused(noMemory());
                return;
            }
            Batches kept = pinsTooMuch(batches) ? batches.compacted(shared.pool()) : batches;
            outcome.succeeded(
                    recentAborts.isEmpty()
                            ? kept
                            : finish(new AbortSearch(fromOffset, kept.endOffset()), recentAborts, kept));
        }
    }

    /** From the same files as the batches. Beside compacted ones, an abort that has gone would hide later records. */
    private Batches withStoredAborts(
            Batches batches, long fromOffset, Extent files, List<AbortedTransaction> recentAborts) throws IOException {
        try {
            AbortSearch search = new AbortSearch(fromOffset, batches.endOffset());
            shared.reader().aborts(log.stored, files).search(search);
            return finish(search, recentAborts, batches);
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            batches.release();
            throw e;
        }
    }

    private static Batches finish(AbortSearch search, List<AbortedTransaction> recentAborts, Batches batches) {
        search.goThrough(recentAborts);
        return search.found().isEmpty() ? batches : new BatchesWithAborts(batches, search.found());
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
        List<Change.Append> candidates = candidates(
                endOffset,
                batches -> batches.filter(batch -> batch.maxTimestamp() >= timestamp)
                        .findFirst());
        long searchFilesTo = timestamp > log.recent.maxEarlierTimestamp() ? startOffset : endOffset;
        search(candidates, searchFilesTo, outcome, files -> timestamp);
    }

    void findMaxTimestamp(long endOffset, Outcome<Optional<TimedOffset>> outcome) {
        List<Change.Append> candidates = candidates(
                endOffset,
                batches -> batches.reduce((best, batch) -> batch.maxTimestamp() > best.maxTimestamp() ? batch : best));
        search(
                candidates,
                endOffset,
                outcome,
                files -> candidates.stream()
                        .mapToLong(batch -> TimestampSearch.maxInBatch(batch.bytes(), startOffset))
                        .reduce(files.maxTimestamp(), Math::max));
    }

    /** The tail's batch that the start lies inside, whose header says too little, and the best of those after it. */
    private List<Change.Append> candidates(
            long endOffset, Function<Stream<Change.Append>, Optional<Change.Append>> best) {
        List<Change.Append> batches = log.recent.between(startOffset, endOffset);
        int straddling = Sorted.countLeading(batches, batch -> batch.baseOffset() < startOffset);
        List<Change.Append> candidates = new ArrayList<>(batches.subList(0, straddling));
        best.apply(batches.stream().skip(straddling)).ifPresent(candidates::add);
        return candidates;
    }

    private interface Target {
        long timestamp(TimestampSearch files) throws IOException;
    }

    /** Looks in the files up to the offset, and failing that in the tail's candidates. */
    private void search(
            List<Change.Append> candidates, long endOffset, Outcome<Optional<TimedOffset>> outcome, Target target) {
        if (!log.isSteady()) {
            outcome.refused(overtaken());
            return;
        }
        long filesEnd = Math.min(endOffset, tailStart);
        Extent.Reading<Optional<TimedOffset>> work = extent -> {
            TimestampSearch files = new TimestampSearch(shared.reader(), log.stored, extent, startOffset, filesEnd);
            long timestamp = target.timestamp(files);
            Optional<TimedOffset> found = files.firstAtOrAfter(timestamp);
            for (Change.Append batch : candidates) {
                found = found.or(() -> TimestampSearch.inBatch(batch.bytes(), timestamp, startOffset));
            }
            return found;
        };
        if (filesEnd > startOffset
                || candidates.stream().anyMatch(batch -> BatchValidator.isExpensive(batch.bytes()))) {
            List<Chunk> held =
                    candidates.stream().map(batch -> batch.chunk().retain()).toList();
            fromDisk(work, found -> {}, () -> held.forEach(Chunk::release), outcome);
        } else {
            attempt(work, found -> {}, outcome).run();
        }
    }

    private <T> void fromDisk(Extent.Reading<T> work, Consumer<T> discard, Runnable afterwards, Outcome<T> outcome) {
        shared.status().post(shared.reads(), () -> {
            Runnable answer = attempt(files -> log.stored.readSettled(work, discard), discard, outcome);
            afterwards.run();
            shard.post(answer);
        });
    }

    /** Does the work on this thread, and returns the answer for the loop to give. */
    private <T> Runnable attempt(Extent.Reading<T> work, Consumer<T> discard, Outcome<T> outcome) {
        try {
            T result = work.run(log.stored.extent());
            return () -> {
                if (log.generation() == generation) {
                    outcome.succeeded(result);
                } else {
                    discard.accept(result);
                    outcome.refused(overtaken());
                }
            };
        } catch (IOException | RuntimeException e) {
            return () -> failed(e, outcome);
        }
    }

    private void failed(Throwable cause, Outcome<?> outcome) {
        // Files that were being cut or removed under the reader prove nothing.
        if (log.generation() != generation) {
            outcome.refused(overtaken());
            return;
        }
        if (cause instanceof Deleted deleted) {
            outcome.refused(outOfRange(deleted.offset));
            return;
        }
        if (cause instanceof ChunkPool.Exhausted) {
            outcome.refused(noMemory());
            return;
        }
        if (!log.damaged()) {
            LOG.error("Cannot read the log of {}", log.partition(), cause);
        }
        if (cause instanceof DamagedBytes damage) {
            log.health.foundDamageFrom(damage.offset());
        }
        outcome.refused(
                log.refusal(ErrorCode.KAFKA_STORAGE_ERROR, "cannot be read on this broker; its own log says why"));
    }

    private Refusal outOfRange(long offset) {
        return log.refusal(
                ErrorCode.OFFSET_OUT_OF_RANGE,
                "runs from offset " + log.startOffset() + " to " + log.endOffset() + ", without " + offset);
    }

    private Refusal noMemory() {
        return log.refusal(
                ErrorCode.KAFKA_STORAGE_ERROR,
                "has a large batch here, and other readers hold the memory for those; try again");
    }

    private Refusal overtaken() {
        return log.refusal(ErrorCode.NOT_LEADER_OR_FOLLOWER, "was truncated or deleted");
    }
}
