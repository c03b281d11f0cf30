package io.highwater.storage;

import io.highwater.metadata.PartitionId;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One incarnation of a log, as the segment writer sees it. Other threads use only its names, its policy, its extent,
 * its count of cuts, and its monitor to keep its files from changing.
 */
final class StoredLog {
    final LogFiles files;
    final LogState state;

    /** Batches that are in the journal and not yet in a segment file. */
    final List<Change.Append> unwritten = new ArrayList<>();

    long unwrittenBytes;
    boolean segmentUnsynced;
    boolean directoryUnsynced;
    boolean deleted;

    /** Compaction goes on to here whatever the dirty ratio, because a pass set out to. */
    long compactionGoalOffset;

    long compactionRetryUptimeMillis;

    /** Set by the log's loop. */
    volatile LogPolicy policy = LogPolicy.INITIAL;

    /** The first file that recovery found shorter than its segment, until the next cut. */
    volatile @Nullable Segment shortFile;

    private int generation;
    private int cuts;
    private volatile Extent extent;

    StoredLog(LogFiles files, LogState state) {
        this.files = files;
        this.state = state;
        extent = Extent.of(state, 0);
    }

    PartitionId partition() {
        return files.partition();
    }

    Path activeFile() {
        return files.file(state.active.baseOffset(), LogFiles.SEGMENT);
    }

    long journalledEndOffset() {
        return unwritten.isEmpty()
                ? state.endOffset()
                : unwritten.get(unwritten.size() - 1).endOffset();
    }

    /** The first batch of a log that was reset may begin before its end. */
    boolean continuesWith(Change.Append batch) {
        long end = journalledEndOffset();
        boolean straddles = batch.baseOffset() < end && end < batch.endOffset();
        return batch.baseOffset() == end || (straddles && unwritten.isEmpty() && state.isEmpty());
    }

    /** Forgets the unwritten batches that end after the offset, and returns whether there were any. */
    boolean dropUnwrittenAfter(long offset) {
        List<Change.Append> dropped = unwritten.subList(
                Sorted.countLeading(unwritten, batch -> batch.endOffset() <= offset), unwritten.size());
        boolean any = !dropped.isEmpty();
        dropped.forEach(batch -> unwrittenBytes -= batch.sizeBytes());
        dropped.clear();
        state.highWatermark = Math.min(state.highWatermark, journalledEndOffset());
        return any;
    }

    Extent extent() {
        return extent;
    }

    /** The length of the segment's file, as far as that is known without asking the disk. */
    long fileBytes(Segment segment) {
        Segment file = shortFile;
        return (file != null && file.baseOffset() == segment.baseOffset() ? file : segment).sizeBytes();
    }

    /** Lets readers see what the files hold now. */
    synchronized void publish() {
        extent = Extent.of(state, generation);
    }

    /** As {@link #publish}, before files go that the last extent had. Its readers then read again. */
    synchronized void publishInPlaceOfOldFiles() {
        generation++;
        publish();
    }

    /** What was read while retention or compaction changed the files proves nothing, so it is read again. */
    <T> T readSettled(Extent.Reading<T> reading, Consumer<T> discard) throws IOException {
        while (true) {
            Extent files = extent;
            try {
                T result = reading.run(files);
                if (!hasReplaced(files)) {
                    return result;
                }
                discard.accept(result);
            } catch (IOException e) {
                if (!hasReplaced(files)) {
                    throw e;
                }
            }
        }
    }

    private synchronized boolean hasReplaced(Extent seen) {
        return seen.generation() != extent.generation();
    }

    /** Called before the log is cut, reset or deleted. */
    synchronized void outdateExtent() {
        generation++;
        cuts++;
        shortFile = null;
    }

    /** Calls off the pass of compaction that is under way, as a cut does. */
    synchronized void outdatePass() {
        cuts++;
    }

    synchronized int cuts() {
        return cuts;
    }

    synchronized boolean isCurrent(Extent seen) {
        return seen.generation() == generation;
    }
}
