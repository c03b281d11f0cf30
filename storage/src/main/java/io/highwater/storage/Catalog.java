package io.highwater.storage;

import io.highwater.metadata.PartitionId;
import io.highwater.storage.disk.Disk;
import io.highwater.storage.disk.DiskFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The list of a store's logs, each as of its last checkpoint. It is one file that checkpoints append to, so that many
 * logs cost one sync; a log's last entry counts. It is written afresh when most of it is outdated.
 */
final class Catalog implements Closeable {
    static final String FILE = "catalog";
    private static final Logger LOG = LoggerFactory.getLogger(Catalog.class);
    private static final int REWRITE_FRAME_BYTES = 1 << 20;

    private record Place(long position, int sizeBytes) {}

    private final Disk disk;
    private final Path dataDir;
    private Map<PartitionId, Place> places = new LinkedHashMap<>();
    private DiskFile file;
    private Checkpoint checkpoint;
    private long endPosition;
    private long liveBytes;

    private Catalog(Disk disk, Path dataDir, DiskFile file, Checkpoint checkpoint) {
        this.disk = disk;
        this.dataDir = dataDir;
        this.file = file;
        this.checkpoint = checkpoint;
    }

    /** Replaces any catalog with one of no logs. */
    static Catalog create(Disk disk, Path dataDir, Checkpoint checkpoint) throws IOException {
        Catalog catalog = new Catalog(disk, dataDir, disk.open(dataDir.resolve(FILE), Disk.Access.WRITE), checkpoint);
        catalog.rewrite(checkpoint);
        return catalog;
    }

    /** Null if it is missing or damaged. A torn last frame is neither: the journal still covers what it said. */
    static @Nullable Catalog load(Disk disk, Path dataDir, Disk.Access access) throws IOException {
        if (!disk.exists(dataDir.resolve(FILE))) {
            return null;
        }
        DiskFile file = disk.open(dataDir.resolve(FILE), access);
        try {
            CatalogFrame first = CatalogFrame.readFrom(file, 0);
            if (first != null) {
                Catalog catalog = new Catalog(disk, dataDir, file, first.checkpoint());
                if (catalog.readAll()) {
                    return catalog;
                }
            }
        } catch (Malformed e) {
            LOG.error("The catalog in {} is malformed: {}", dataDir, e.getMessage());
        }
        file.close();
        return null;
    }

    private boolean readAll() throws IOException {
        boolean complete = false;
        for (CatalogFrame frame = frameAt(0); frame != null; frame = frameAt(endPosition)) {
            note(frame);
            complete = frame.complete();
        }
        for (long at = endPosition + Disk.BLOCK_BYTES; at < file.sizeBytes(); at += Disk.BLOCK_BYTES) {
            if (frameAt(at) != null) {
                return false;
            }
        }
        for (PartitionId partition : partitions()) {
            LogState state = entry(partition).requireWellFormed();
            // Every later replay would leave out the log's entries up to there.
            Malformed.unless(state.journalPosition <= checkpoint.syncedThrough(), "a log's place in the journal");
        }
        return complete;
    }

    /** Entries hold record bytes, which could look like a frame, but not like one with the random journal id. */
    private @Nullable CatalogFrame frameAt(long position) throws IOException {
        CatalogFrame frame = CatalogFrame.readFrom(file, position);
        return frame != null && frame.checkpoint().journalId() == checkpoint.journalId() ? frame : null;
    }

    private void note(CatalogFrame frame) throws IOException {
        frame.forEachEntry((entry, position) -> {
            Place old = places.remove(entry.partition());
            liveBytes -= old == null ? 0 : old.sizeBytes();
            if (!entry.isGone()) {
                places.put(entry.partition(), new Place(position, entry.sizeBytes()));
                liveBytes += entry.sizeBytes();
            }
        });
        checkpoint = frame.checkpoint();
        endPosition = frame.endPosition();
    }

    Checkpoint checkpoint() {
        return checkpoint;
    }

    Set<PartitionId> partitions() {
        return places.keySet();
    }

    CatalogEntry entry(PartitionId partition) throws IOException {
        Place place = Objects.requireNonNull(places.get(partition));
        ByteBuffer bytes = ByteBuffer.allocate(place.sizeBytes());
        file.read(bytes, place.position());
        return new CatalogEntry(bytes.flip());
    }

    /** Makes what was loaded durable: a killed process may have left it in the page cache. */
    void settle() throws IOException {
        file.truncate(endPosition);
        file.sync();
        disk.syncDirectory(dataDir);
    }

    /** Returns once it is durable. */
    void append(Checkpoint next, List<CatalogEntry> entries) throws IOException {
        write(true, next, entries);
        file.sync();
        if (endPosition > 3 * liveBytes + Math.min(4 << 20, next.journalBytes())) {
            rewrite(next);
        }
    }

    private void write(boolean complete, Checkpoint next, List<CatalogEntry> entries) throws IOException {
        CatalogFrame frame = new CatalogFrame(endPosition, complete, next, entries);
        frame.writeTo(file);
        note(frame);
    }

    /** Atomically replaces the file with one that holds only each log's last entry. */
    void rewrite(Checkpoint next) throws IOException {
        Path draft = dataDir.resolve(FILE + ".new");
        disk.delete(draft);
        try (DiskFile old = file) {
            Map<PartitionId, Place> oldPlaces = places;
            long oldEnd = endPosition;
            file = disk.open(draft, Disk.Access.WRITE);
            places = new LinkedHashMap<>();
            endPosition = 0;
            liveBytes = 0;
            copyLive(old, oldEnd, oldPlaces, next);
        }
        file.sync();
        disk.rename(draft, dataDir.resolve(FILE));
        disk.syncDirectory(dataDir);
    }

    private void copyLive(DiskFile old, long oldEnd, Map<PartitionId, Place> oldPlaces, Checkpoint next)
            throws IOException {
        List<CatalogEntry> live = new ArrayList<>();
        long writtenUpTo = 0;
        for (long at = 0; at < oldEnd; ) {
            CatalogFrame frame = CatalogFrame.readFrom(old, at);
            if (frame == null) {
                throw new IOException(dataDir.resolve(FILE) + " no longer holds what was written at byte " + at + ".");
            }
            frame.forEachEntry((entry, position) -> {
                Place place = oldPlaces.get(entry.partition());
                if (place != null && place.position() == position) {
                    live.add(entry);
                }
            });
            at = frame.endPosition();
            if (at - writtenUpTo >= REWRITE_FRAME_BYTES && !live.isEmpty()) {
                write(false, next, live);
                live.clear();
                writtenUpTo = at;
            }
        }
        write(true, next, live);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
