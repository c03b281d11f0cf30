package io.highwater.storage;

import io.highwater.storage.disk.Disk;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The steps from a directory to a store that may be written to, in an order that survives a crash between any two. */
final class StoreOpening {
    private static final Logger LOG = LoggerFactory.getLogger(StoreOpening.class);
    private static final String LOCK_FILE = "store.lock";
    private static final String CONTROLLER_FILE = "controller.properties";

    /** What a running store is made of. */
    record Opened(
            Identity identity, StoredLogs stored, Collection<StoredLog> logs, JournalRing ring, Headroom headroom) {}

    private final Disk disk;
    private final StoreSettings settings;
    private final StoreOwner owner;
    private final Supplier<UUID> randomIds;
    private final JournalFiles journals;
    private final OpenFiles openFiles;

    StoreOpening(Disk disk, StoreSettings settings, StoreOwner owner, Supplier<UUID> randomIds, OpenFiles openFiles) {
        this.disk = disk;
        this.settings = settings;
        this.owner = owner;
        this.randomIds = randomIds;
        this.openFiles = openFiles;
        journals = new JournalFiles(settings.journalDir(), owner);
    }

    Opened open(SegmentReader reader, FileRemover remover, StoreStatus status) throws IOException {
        Path dataDir = settings.dataDir();
        if (disk.exists(dataDir.resolve(CONTROLLER_FILE)) && !disk.exists(dataDir.resolve(Identity.FILE))) {
            throw new IOException("The data directory " + dataDir + " belongs to a controller, as its "
                    + CONTROLLER_FILE + " shows. Give this broker its own directory.");
        }
        lock(dataDir, dataDir.resolve(LOCK_FILE));
        Identity identity = Identity.read(disk, dataDir).orElse(null);
        if (identity != null && !identity.owner().equals(owner)) {
            throw new IOException("The data directory " + dataDir + " belongs to " + identity.owner() + ", but this is "
                    + owner + ". Give this broker its own directory.");
        }
        lock(settings.journalDir(), journals.lockFile());
        long reserveBytes = settings.reserveOn(disk.totalBytes(dataDir));
        Ballast ballast = new Ballast(disk, dataDir, reserveBytes);
        BallastedDisk writing = new BallastedDisk(disk, ballast);
        Catalog catalog = openCatalog(writing, identity == null);
        StoredLogs stored = openFiles.add(new StoredLogs(writing, dataDir, catalog, reader, remover, status));
        status.resumeAt(catalog.checkpoint().uptimeMillis());
        Recovery recovery = new Recovery(writing, dataDir, catalog, stored, reader);
        recovery.run(journals.file(catalog.checkpoint().journalId()));

        // A lost journal may have held whole logs. A new id tells the controller to trust this broker with none.
        if (identity == null || recovery.journalLost()) {
            identity = new Identity(
                    owner, randomIds.get(), identity == null ? Optional.empty() : identity.metadataHistory());
            identity.write(writing, dataDir);
        } else if (identity.formatVersion() < Identity.FORMAT_VERSION) {
            // Before the journal has padding, which version 1 would take for damage.
            identity = new Identity(owner, identity.directoryId(), identity.metadataHistory());
            identity.write(writing, dataDir);
        }
        if (recovery.journalLost()) {
            setJournalsAside();
        }
        JournalRing ring = startJournal(
                writing,
                catalog,
                Math.max(stored.journalPosition(), catalog.checkpoint().syncedThrough()));
        stored.reach(ring.head());
        Headroom headroom = new Headroom(disk, settings, ring, stored, ballast, reserveBytes);
        return new Opened(identity, stored, recovery.logs(), ring, headroom);
    }

    private void lock(Path directory, Path lockFile) throws IOException {
        createDurably(directory);
        Closeable lock = disk.tryLock(lockFile)
                .orElseThrow(() -> new IOException("The directory " + directory
                        + " is in use by another process. Stop that one, or give this broker its own directory."));
        openFiles.add(lock);
    }

    private void createDurably(Path directory) throws IOException {
        Path parent = directory.getParent();
        if (parent != null && disk.list(directory).isEmpty()) {
            // Empty may mean made a moment ago, by a script or by a process that was killed.
            if (!disk.exists(parent)) {
                createDurably(parent);
            }
            disk.createDirectories(directory);
            disk.syncDirectory(parent);
        }
    }

    private Catalog openCatalog(Disk writing, boolean newStore) throws IOException {
        Catalog catalog = Catalog.load(writing, settings.dataDir(), Disk.Access.WRITE);
        if (catalog != null) {
            openFiles.add(catalog).settle();
            return catalog;
        }
        if (!newStore) {
            LOG.error(
                    "The catalog in {} is missing or damaged; reading all segments to rebuild it", settings.dataDir());
        }
        // It names a journal that does not exist, so unless the store is new, recovery treats that as lost.
        Checkpoint none = new Checkpoint(randomId(), settings.journalBytes(), 0, 0, 0, newStore);
        return openFiles.add(Catalog.create(writing, settings.dataDir(), none));
    }

    private void setJournalsAside() throws IOException {
        LOG.error("The journal in {} is missing or damaged; every log counts as damaged", settings.journalDir());
        for (Path journal : journals.existing(disk)) {
            disk.rename(journal, journal.resolveSibling(journal.getFileName() + LogFiles.SET_ASIDE));
        }
    }

    /** Positions count on from the old journal's, because the catalog's entries refer to them. */
    private JournalRing startJournal(Disk writing, Catalog catalog, long oldEnd) throws IOException {
        List<Path> old = journals.existing(disk);
        long id = randomId();
        while (old.contains(journals.file(id))) {
            id++;
        }
        long size = settings.journalBytes();
        long start = (oldEnd / size + 1) * size;
        JournalRing ring = openFiles.add(new JournalRing(writing, journals.file(id), id, size, start));
        disk.syncDirectory(settings.journalDir());
        catalog.rewrite(
                new Checkpoint(id, size, start, start, catalog.checkpoint().uptimeMillis(), false));
        for (Path journal : old) {
            disk.delete(journal);
        }
        return ring;
    }

    private long randomId() {
        UUID random = randomIds.get();
        return random.getMostSignificantBits() ^ random.getLeastSignificantBits();
    }
}
