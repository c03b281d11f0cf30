package io.highwater.storage;

import io.highwater.metadata.PartitionId;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * One incarnation of a log, as the segment writer sees it. Other threads use only its names, its extent, and its monitor
 * to repair an index.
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

    private int generation;
    private volatile Extent extent;

    StoredLog(LogFiles files, LogState state) {
        this.files = files;
        this.state = state;
        extent = new Extent(state.closed, state.active, state.epochs, 0);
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

    /** Lets readers see what the files hold now. */
    synchronized void publish() {
        extent = new Extent(state.closed, state.active, state.epochs, generation);
    }

    /** Called before files are cut or removed. */
    synchronized void outdateExtent() {
        generation++;
    }

    synchronized boolean isCurrent(Extent seen) {
        return seen.generation() == generation;
    }
}
