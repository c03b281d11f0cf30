package io.highwater.storage;

import io.highwater.storage.disk.Disk;
import io.highwater.storage.disk.DiskFile;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Files that hold a log's producers as of some offset, so that a truncation need read only from there. One is kept for
 * the start of each segment, and a few for the recent past. A bad one makes the scan longer. Those at the starts are synced,
 * because retention and compaction remove the batches that they were derived from.
 */
final class ProducerSnapshots {
    private static final long INTERVAL_BYTES = 16 << 20;
    private static final int RECENT = 8;

    private record Snapshot(Segment place, Producers producers) {}

    private final Disk disk;

    ProducerSnapshots(Disk disk) {
        this.disk = disk;
    }

    /** Called after each batch, with the active segment as it was before. */
    void writeIfDue(StoredLog log, Segment before) throws IOException {
        if (before.sizeBytes() / INTERVAL_BYTES == log.state.active.sizeBytes() / INTERVAL_BYTES) {
            return;
        }
        Set<Long> segmentStarts = log.state.baseOffsets();
        List<Long> recent = log.files.offsets(disk, LogFiles.SNAPSHOT).stream()
                .filter(offset -> !segmentStarts.contains(offset))
                .toList();
        for (long offset : recent.subList(0, Math.max(0, recent.size() + 1 - RECENT))) {
            disk.delete(log.files.file(offset, LogFiles.SNAPSHOT));
        }
        write(log.files, log.state.active, log.state.producers, false);
    }

    /** For the start of a segment. */
    void writeSynced(StoredLog log) throws IOException {
        write(log.files, log.state.active, log.state.producers, true);
        log.directoryUnsynced = true;
    }

    /** @param place the segment up to where the producers were so */
    void write(LogFiles files, Segment place, Producers producers, boolean sync) throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        place.writeTo(new DataOutputStream(body));
        producers.writeTo(new DataOutputStream(body));
        long offset = place.endOffset();
        ByteBuffer bytes =
                ByteBuffer.allocate(Integer.BYTES + body.size()).putInt(0).put(body.toByteArray());
        bytes.putInt(0, Checksum.of(offset, bytes, Integer.BYTES, body.size()));
        try (DiskFile file = disk.open(files.file(offset, LogFiles.SNAPSHOT), Disk.Access.WRITE)) {
            file.truncate(0);
            file.write(bytes.flip(), 0);
            if (sync) {
                file.sync();
            }
        }
    }

    /** Takes the log's state back to the last good snapshot at or below the offset, or else to its first segment's start. */
    void rewind(StoredLog log, long offset) throws IOException {
        List<Long> offsets = log.files.offsets(disk, LogFiles.SNAPSHOT);
        long first = log.state.firstBaseOffset();
        for (int i = Sorted.countLeading(offsets, each -> each <= offset) - 1; i >= 0; i--) {
            Snapshot then = read(log.files, offsets.get(i));
            if (then != null && !mayLackMarker(log.state, then)) {
                // Compaction and retention may have changed the segment that ends here since.
                Optional<Segment> place = log.state
                        .placeAtBoundary(offsets.get(i))
                        .or(() -> Optional.of(then.place()).filter(log.state::hasPlace));
                if (place.isPresent()) {
                    log.state.rewindTo(place.get(), then.producers());
                    return;
                }
            }
        }
        log.state.rewindTo(Segment.empty(first), Producers.unknownBelow(first));
    }

    /** A transaction that was open then would stay so for ever if compaction has removed its marker since. */
    private static boolean mayLackMarker(LogState state, Snapshot then) {
        return then.place().endOffset() < state.compaction.tombstoneHorizon
                && TransactionIndex.of(then.producers()).anyOpen();
    }

    /** Null unless there is a good snapshot at that very offset. Safe on any thread. */
    @Nullable
    Producers producersAt(LogFiles files, long offset) throws IOException {
        Snapshot snapshot = disk.exists(files.file(offset, LogFiles.SNAPSHOT)) ? read(files, offset) : null;
        return snapshot == null ? null : snapshot.producers();
    }

    private @Nullable Snapshot read(LogFiles files, long offset) throws IOException {
        ByteBuffer bytes = SmallFiles.read(disk, files.file(offset, LogFiles.SNAPSHOT));
        int bodyBytes = bytes.limit() - Integer.BYTES;
        if (bodyBytes <= 0 || bytes.getInt() != Checksum.of(offset, bytes, Integer.BYTES, bodyBytes)) {
            return null;
        }
        try {
            Snapshot snapshot =
                    Malformed.ifShort(() -> new Snapshot(Segment.readFrom(bytes), Producers.readFrom(bytes, offset)));
            return snapshot.place().endOffset() == offset ? snapshot : null;
        } catch (Malformed e) {
            return null;
        }
    }
}
