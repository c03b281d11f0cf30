package io.highwater.storage;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;

/**
 * What a loop asks of the disk. Every change passes through the journal to the segment writer, which keeps them in one
 * order; those that are not {@link Journalled} leave no entry on the way.
 */
sealed interface Change {

    /** A change that is durable once the journal has it. */
    sealed interface Journalled extends Change {
        StoredLog log();
    }

    /** One batch. Its chunk stays in the tail until a {@link WriteOut} has confirmed it, so it needs no reference. */
    record Append(
            StoredLog log,
            Chunk chunk,
            int position,
            int sizeBytes,
            long baseOffset,
            long endOffset,
            long maxTimestamp,
            long segmentBytes)
            implements Journalled {

        static Append of(StoredLog log, Chunk chunk, int position, long segmentBytes) {
            ByteBuffer bytes = chunk.bytes();
            return new Append(
                    log,
                    chunk,
                    position,
                    BatchFormat.sizeBytes(bytes, position),
                    BatchFormat.baseOffset(bytes, position),
                    BatchFormat.endOffset(bytes, position),
                    BatchFormat.maxTimestamp(bytes, position),
                    segmentBytes);
        }

        ByteBuffer bytes() {
            return chunk.bytes().slice(position, sizeBytes);
        }
    }

    record HighWatermark(StoredLog log, long offset) implements Journalled {}

    record Delete(StoredLog log) implements Journalled {}

    /** A change that the log's loop waits for, and then takes the log over anew. A checkpoint makes it durable. */
    sealed interface Barrier extends Change {
        StoredLog log();

        Consumer<LogSummary> done();
    }

    /** A truncation, or a repair, which finds its own offset. */
    record Cut(StoredLog log, long offset, boolean repair, Consumer<LogSummary> done) implements Barrier {}

    record Reset(StoredLog log, long offset, int epochBefore, long tombstoneHorizon, Consumer<LogSummary> done)
            implements Barrier {}

    /** A checkpoint makes it durable. */
    record AdvanceStart(StoredLog log, long offset) implements Change {}

    record Damage(StoredLog log, long fromOffset) implements Change {}

    /** Has the files' side of a log forget the producers that its loop has. */
    record ForgetProducers(StoredLog log, List<Long> ids) implements Change {}

    record DiscardSetAside(StoredLog log, long belowOffset) implements Change {}

    /** Asks for these batches to be in segment files, so that their memory can go. */
    record WriteOut(List<Append> batches, Runnable done) implements Change {}
}
