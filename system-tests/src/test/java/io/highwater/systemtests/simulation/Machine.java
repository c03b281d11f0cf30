package io.highwater.systemtests.simulation;

import io.highwater.metadata.Broker;
import io.highwater.metadata.PartitionId;
import io.highwater.storage.LogStore;
import io.highwater.storage.StoreExecutors;
import io.highwater.storage.StoreOwner;
import io.highwater.storage.StoreSettings;
import io.highwater.storage.disk.Disk;
import io.highwater.storage.disk.DiskFile;
import io.highwater.storage.simulation.SimulatedDisk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A broker's machine: its disk, the process that runs on it if there is one, and what can go wrong with either. */
final class Machine {
    /** Files are never sparse here, so a start needs room for a second journal. */
    static final long RESERVE_BYTES = 256 << 10;

    private static final Path DATA = Path.of("/data");
    private static final long RESTART_MILLIS = 50;

    final int id;
    final Condition paused;
    final Condition slowDisk;
    final Condition hungDisk;
    final Condition staleMetadata;

    /** Whether it always gets the changes that it has missed in one batch. Otherwise that is left to chance. */
    boolean skipsVersions;

    private final Cluster cluster;
    private final Scheduler scheduler;
    private SimulatedDisk disk;
    private @Nullable BrokerProcess process;
    private boolean goingDown;
    private boolean diskFailing;

    Machine(Cluster cluster, int id) {
        this.cluster = cluster;
        this.id = id;
        scheduler = cluster.scheduler;
        disk = new SimulatedDisk(scheduler.nextLong());
        paused = condition("is paused");
        slowDisk = condition("has a slow disk");
        hungDisk = condition("has a hung disk");
        staleMetadata = condition("hears of no new metadata");
    }

    @Nullable
    BrokerProcess process() {
        return process;
    }

    /** Whether the process that runs now is registered and unfenced. */
    boolean active() {
        Broker broker = cluster.image().broker(id);
        return process != null
                && broker != null
                && broker.active()
                && broker.processId().equals(process.processId);
    }

    boolean hearsOfMetadata() {
        return !staleMetadata.holds()
                && cluster.controller.running()
                && cluster.network.connects(Network.CONTROLLER, id);
    }

    void start() {
        if (process != null) {
            return;
        }
        cluster.trace.note("broker %d starts", id);
        try {
            process = new BrokerProcess(cluster, this);
            cluster.invariants.recovered(id, process.store().directoryId(), process.logs());
            cluster.started(process);
        } catch (IOException e) {
            diskFailed(e);
        }
    }

    /** Starts it again once it is down. Now and then, the power fails in the middle of that recovery. */
    void restartAfter(long millis) {
        scheduler.after(millis, () -> {
            if (process == null && scheduler.chance(0.1)) {
                cutPowerWhileWriting();
            }
            if (goingDown) {
                restartAfter(RESTART_MILLIS);
            }
            start();
        });
    }

    /** SIGKILL. The page cache survives, and the kernel closes the sockets. */
    void kill() {
        cluster.trace.note("broker %d is killed", id);
        endProcess();
    }

    /** SIGTERM. */
    void stop() {
        if (process != null && !goingDown) {
            cluster.trace.note("broker %d is told to stop", id);
            goingDown = true;
            new CleanStop(scheduler, this, process).begin();
        }
    }

    /** The end of a clean stop. */
    void close() {
        cluster.trace.note("broker %d closes its logs", id);
        try {
            process.store().close();
            endProcess();
        } catch (IOException e) {
            diskFailed(e);
        }
    }

    /** The process gives up by itself, and its supervisor starts it again. */
    void exit(String reason) {
        cluster.trace.note("broker %d exits: %s", id, reason);
        endProcess();
        restartAfter(RESTART_MILLIS);
    }

    /** Unsynced writes are dropped, torn and reordered, and no socket is closed. */
    void cutPower() {
        cluster.trace.note("broker %d loses power", id);
        forgetProcess();
        disk.cutPower();
    }

    /** Cuts the power in the middle of one of the next few writes or syncs, or soon if there are none. */
    void cutPowerWhileWriting() {
        disk.failAfter(scheduler.between(0, 12));
        diskFailing = true;
        goingDown = true;
        scheduler.after(300, () -> {
            if (diskFailing) {
                cutPower();
            }
        });
    }

    void wipe() {
        cluster.trace.note("broker %d is killed and its disk wiped", id);
        endProcess();
        disk = new SimulatedDisk(scheduler.nextLong());
        cluster.invariants.wiped(id);
    }

    /** Another program takes all of the disk but this much. Writes that find no space then fail. */
    void leaveFree(long bytes) {
        disk.limitTo(disk.usedBytes() + bytes);
    }

    /** The disk claims to have this much free, and takes every write all the same. */
    void reportFree(long bytes) {
        cluster.trace.note("the disk of broker %d has %d bytes free", id, bytes);
        disk.setFreeBytes(bytes);
    }

    /** A copy of the disk as it is now, such as a volume snapshot takes. */
    SimulatedDisk image() {
        SimulatedDisk copy = new SimulatedDisk(scheduler.nextLong());
        try {
            copy(DATA, copy);
            copy.syncDirectory(DATA.getParent());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return copy;
    }

    /** The broker must be down. Nothing on the image tells it that it has lost what came later. */
    void restore(SimulatedDisk image) {
        cluster.trace.note("the disk of broker %d is restored from an old image", id);
        disk = image;
        cluster.invariants.restored(id);
    }

    /** Flips a bit somewhere in the partition's segment files, if there are any. */
    void flipBit(PartitionId partition) {
        List<Path> segments = segments(partition);
        if (!segments.isEmpty()) {
            Path file = scheduler.oneOf(segments);
            flipBit(partition, file, scheduler.between(0, (int) disk.sizeBytes(file) - 1));
        }
    }

    void flipBit(PartitionId partition, Path file, int position) {
        cluster.trace.note(partition, "a bit flips on broker %d, at %d in %s", id, position, file.getFileName());
        cluster.invariants.replica(partition, id).spoil();
        try {
            disk.flipBit(file, position);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<Path> segments(PartitionId partition) {
        Path directory = DATA.resolve(partition.toString());
        return disk.list(directory).stream()
                .filter(name -> name.endsWith(".log"))
                .map(directory::resolve)
                .filter(file -> disk.sizeBytes(file) > 0)
                .toList();
    }

    LogStore openStore(StoreExecutors executors) throws IOException {
        StoreSettings settings = StoreSettings.in(DATA)
                .withSizes(cluster.shape.journalBytes(), cluster.shape.tailBytes())
                .withReserve(RESERVE_BYTES)
                .withScrub(cluster.shape.scrub());
        StoreOwner owner = new StoreOwner(SimulatedController.CLUSTER_ID, id);
        return LogStore.open(disk, settings, owner, executors, scheduler::nextId, this::diskFailed);
    }

    /** Either the power cut that was arranged, or a fault in the store. */
    void diskFailed(Throwable cause) {
        if (diskFailing && (cause instanceof IOException || cause instanceof UncheckedIOException)) {
            cutPower();
        } else if (process != null || !(cause instanceof IOException)) {
            // The store is in a handler of its own here, so the failure gets an event to itself.
            scheduler.after(0, () -> {
                throw new IllegalStateException("The store of broker " + id + " failed", cause);
            });
        }
    }

    private void copy(Path directory, SimulatedDisk target) throws IOException {
        target.createDirectories(directory);
        for (String name : disk.list(directory)) {
            Path path = directory.resolve(name);
            if (disk.sizeBytes(path) == 0) {
                if (!disk.list(path).isEmpty()) {
                    copy(path, target);
                }
                continue;
            }
            try (DiskFile file = target.open(path, Disk.Access.WRITE)) {
                file.write(ByteBuffer.wrap(disk.content(path)), 0);
                file.sync();
            }
        }
        target.syncDirectory(directory);
    }

    private void endProcess() {
        BrokerProcess dead = process;
        forgetProcess();
        disk.killProcess();
        cluster.streams.forEach(stream -> stream.closeFor(dead));
        cluster.controller.probe(id);
    }

    private void forgetProcess() {
        if (process != null) {
            process.end();
        }
        process = null;
        goingDown = false;
        diskFailing = false;
    }

    private Condition condition(String what) {
        return new Condition(scheduler, cluster.trace, "broker " + id + " " + what);
    }
}
